"""Classes: rosters, names, hand-ins, and which rolls count."""
