"""Files that Rollbook wrote itself."""
