"""The protocol of tokenjuice, the tool whose rule files we read, for `reduce-json` and `wrap`."""
