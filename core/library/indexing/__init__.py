"""Brings an index up to date with the folders."""
