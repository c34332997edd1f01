"""The Qt window. `launch.run` opens it; `main_window` wires its parts together."""
