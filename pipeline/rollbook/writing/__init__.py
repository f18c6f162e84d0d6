"""Write files for a student or a class: reports, blank logs, worksheets and marks."""
