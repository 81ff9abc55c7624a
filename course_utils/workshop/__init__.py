"""The `next-batch` command. `cli.py` hands over to `start`, `check`, `export` or `grade`."""
