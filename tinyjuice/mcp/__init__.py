"""The Model Context Protocol over standard input and output: our own server, and a proxy."""

# What the ledger calls both.
HOST = "mcp"
