"""What each cell is, whatever the layout."""
