"""The `next-batch` command."""
