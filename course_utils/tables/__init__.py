"""A user's file into arrays. Start reading at `loading.py`."""

from course_utils.tables.loading import load_table
from course_utils.tables.scaling import standardize
from course_utils.tables.table import Table

__all__ = ["Table", "load_table", "standardize"]
