"""The index's files, and the one writer that changes them."""
