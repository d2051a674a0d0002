"""What is kept on disk: originals, the ledger and the memory of what was shown."""
