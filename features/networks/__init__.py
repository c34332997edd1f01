"""The `subject` and `words` sets: fetching the makers' weights, building graphs, running them."""
