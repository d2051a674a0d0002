"""One pure module for each kind of content. `table.py` lists them."""
