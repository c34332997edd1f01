"""Reads an index, whichever process is writing to it."""
