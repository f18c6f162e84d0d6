"""Which rolls count, and the changes that bear on it. Start at `count`."""
