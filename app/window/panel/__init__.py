"""The side panel: the method menu, and the tabs Why, Map, Compare, Evaluate and Judge."""
