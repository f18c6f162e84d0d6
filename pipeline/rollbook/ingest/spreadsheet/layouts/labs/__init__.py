"""Layouts for trials whose outcomes are not whole numbers on their own: words, means, and the dice left in a pool."""
