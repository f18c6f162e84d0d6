"""Labs: a question, its trials, and any events and payouts. `builtin/` holds the lab files that come with Rollbook."""
