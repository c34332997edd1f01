"""Icons, palettes, the desktop entry, and the recipe of the demo."""
