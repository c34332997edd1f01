"""The `look` set: colour, texture, shape and wavelet norms. `names` lists them in stored order."""
