"""Prove what each cell is, or reject the reading. Nothing here knows of layouts."""
