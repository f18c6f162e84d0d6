"""Turn an audited reading into named sessions."""
