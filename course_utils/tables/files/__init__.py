"""From a file to a sheet of cells. Start at `opening.py`, which picks the reader."""
