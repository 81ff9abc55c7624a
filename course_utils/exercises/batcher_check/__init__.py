"""Judge a batcher by what its `next_batch` returns."""

from .check import check_batcher
from .verdict import Verdict

__all__ = ["Verdict", "check_batcher"]
