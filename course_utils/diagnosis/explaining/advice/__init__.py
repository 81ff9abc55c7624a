"""Step three: say what happened in the student's own terms, and write the fix as code."""
