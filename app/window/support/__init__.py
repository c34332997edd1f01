"""Threads, settings, the log and text. Nothing here imports a widget."""
