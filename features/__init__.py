"""Pixels in, vectors out."""
