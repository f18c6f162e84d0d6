"""Open xlsx, xls and ods workbooks, and give their cells in one form. This knows nothing of dice."""
