"""The widgets around the photos: toolbar, sidebar, header, status bar and welcome page."""
