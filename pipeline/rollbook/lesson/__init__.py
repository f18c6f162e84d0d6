"""The live lesson: joining, recording and the board."""
