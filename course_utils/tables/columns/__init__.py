"""Which column is meant, and what it holds: ids, numbers or categories."""
