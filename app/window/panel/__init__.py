"""The side panel: the method and its parts, and the tabs Why, Compare, Evaluate and Judge."""

from .side_panel import SidePanel

__all__ = ["SidePanel"]
