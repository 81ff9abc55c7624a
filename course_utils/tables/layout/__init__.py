"""Where the table lies among a file's rows. Start at `header.py` and `footer.py`."""
