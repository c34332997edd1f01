"""The demo collection, made from the photographs that scikit-image installs."""

from .collection import demo_description, demo_folder, demo_labels, is_demo, is_in_demo, open_demo

__all__ = ["demo_description", "demo_folder", "demo_labels", "is_demo", "is_in_demo", "open_demo"]
