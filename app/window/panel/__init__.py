"""The side panel: the method menu, and the tabs Why, Compare, Evaluate and Judge."""
