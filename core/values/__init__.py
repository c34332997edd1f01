"""From stored bytes to the numbers that a round works on."""
