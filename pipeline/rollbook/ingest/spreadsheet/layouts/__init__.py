"""Each layout proposes readings of a block of cells. None of them decides."""
