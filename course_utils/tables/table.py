"""What `load_table` returns."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils.tables.new_rows import Encoder
from course_utils.wording import listing


@dataclass(eq=False, repr=False)
class Table:
    """A file as arrays, with `notes` on every decision that was taken in reading it.

    `features` is float32 with one row per example, and NaN where a value is missing. For
    classes, `labels` index `class_names`; for regression, `class_names` is None.
    """

    features: np.ndarray
    labels: np.ndarray
    feature_names: list[str]
    class_names: list[str] | None
    notes: list[str]
    _encoder: Encoder

    def encode(self, rows: Any) -> np.ndarray:
        """Turn new raw rows into features, of shape (rows, len(feature_names)).

        A row is a dict from column names to values, or a list of values in the file's order.
        Give one row, a list of rows or a DataFrame. The label and left-out columns may be absent.
        """
        return self._encoder.encode(rows)

    def __repr__(self) -> str:
        if self.class_names is None:
            labels = f"numbers from {self.labels.min():g} to {self.labels.max():g}"
        else:
            counts = np.bincount(self.labels, minlength=len(self.class_names))
            pairs = zip(self.class_names, counts, strict=True)
            labels = listing((f"{name} ({count:,})" for name, count in pairs), most=20)
        lines = [
            f"features {self.features.shape}: {listing(self.feature_names, most=12)}",
            f"labels {self.labels.shape}: {labels}",
            *(f"- {note}" for note in self.notes),
        ]
        wrapper = textwrap.TextWrapper(96, "  ", "    ", break_on_hyphens=False)
        return "\n".join(["Table", *map(wrapper.fill, lines)])
