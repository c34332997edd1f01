"""One search: from the examples given, through a round, to its hits."""
