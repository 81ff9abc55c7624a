"""What `explain` returns, as plain text and as HTML."""

import re
from dataclasses import dataclass
from html import escape
from textwrap import fill, indent

from ...markup import BLUE, box, prose

# Each kind's headline, and the lesson that teaches it.
KINDS = {
    "fixed-batch": ("The number of rows is fixed", "02_the_fixed_batch_placeholder"),
    "missing-batch-axis": ("One row is not a batch", "02_the_fixed_batch_placeholder"),
    "extra-batch-axis": ("A batch of batches is not a batch", "01_rows_and_batches"),
    "not-a-dataset": ("This is not the tutorial's data container", "03_ndarray_has_no_train"),
    "tf1-api": ("This code was written for TensorFlow 1", "03_ndarray_has_no_train"),
    "feature-width": ("Each row has the wrong shape", "01_rows_and_batches"),
    "label-shape": ("The labels do not match the outputs", "09_error_clinic"),
    "label-range": ("A label has no output of its own", "09_error_clinic"),
    "row-count": ("Features and labels differ in their number of rows", "09_error_clinic"),
    "ragged-rows": ("The rows differ in size", "09_error_clinic"),
    "non-numeric": ("The data is not all numbers", "07_your_own_data"),
    "dtype-mismatch": ("Two types of number do not mix", "09_error_clinic"),
    "unfed-placeholder": ("A placeholder was not fed", "02_the_fixed_batch_placeholder"),
    "no-batches": ("There are no batches", "03_ndarray_has_no_train"),
    "python-list": ("A Python list is not an array", "01_rows_and_batches"),
}
# A see-through grey and the page's own text colour suit both light and dark themes.
_BOX = "background:rgba(127,127,127,.1);margin:.4em 0;max-width:60em;line-height:1.5"
_BLOCK = "margin:.4em 0 .4em 1.5em;background:none;white-space:pre-wrap"


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """The `kind` of an error's cause, `what` happened, and the `fix` as code."""

    kind: str
    what: str
    advice: str
    fix: str
    replaces: str = ""  # the student's own lines that `fix` takes the place of, where known
    shapes: str = ""

    def __str__(self) -> str:
        headline, _ = KINDS[self.kind]
        parts = [
            f"{headline} ({self.kind})",
            _wrap(self.what),
            indent(self.shapes, "    "),
            _wrap(f"Fix: {self.advice}"),
            indent(self.fix, "    "),
            self._lesson(),
        ]
        return "\n".join(part for part in parts if part)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        headline, _ = KINDS[self.kind]
        body = (
            f"<div><b>{escape(headline)}</b> ({self.kind})</div>"
            f"<div>{prose(self.what)}</div>{_block(self.shapes)}"
            f"<div><b>Fix:</b> {prose(self.advice)}</div>{_block(self.fix)}"
            f"<div>{self._lesson()}</div>"
        )
        return box(body, BLUE, _BOX)

    def _lesson(self) -> str:
        _, lesson = KINDS[self.kind]
        return f"More in lesson {lesson[:2]} ({lesson}.ipynb)."


def _wrap(text: str) -> str:
    # A quoted name stays on one line, so that it can be searched for and copied.
    glued = re.sub(r"`[^`]*`", lambda quoted: quoted[0].replace(" ", "\0"), text)
    return fill(glued, 92, break_long_words=False, break_on_hyphens=False).replace("\0", " ")


def _block(text: str) -> str:
    return f'<pre style="{_BLOCK}">{escape(text)}</pre>' if text else ""
