"""The three ways in which `auto` reads the marks: the whole photo, a thing in it, or its look."""
