"""A collection's index: scanning, the catalogue, the matrices, thumbnails and indexing."""
