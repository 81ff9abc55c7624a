"""What went wrong: `explain` for errors that were raised, `audit` for mistakes that raise none."""
