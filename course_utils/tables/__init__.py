"""A user's file into arrays. Start reading at `loading.py`."""

from .loading import load_table
from .scaling import standardize
from .table import Table

__all__ = ["Table", "load_table", "standardize"]
