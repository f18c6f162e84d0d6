"""Labs that are played for stakes: their rules, and the exact solver."""
