"""The scrolling grid of tiles."""
