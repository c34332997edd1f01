"""What the window shows, as objects with signals. Nothing here imports a widget."""
