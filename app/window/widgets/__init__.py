"""The widgets, dialogs and services that the rest of the window is built from."""
