"""A document as tagged PDF, set by Typst."""
