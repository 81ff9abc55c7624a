"""What `check_batcher` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from course_utils.exercises.replies import Result


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether a batcher is right, and why. `policy` is "wrap", "short", "drop" or None."""

    passed: bool
    message: str
    policy: str | None = None
    _draw: Callable[[Any], object] | None = field(default=None, compare=False)

    @cached_property
    def picture(self) -> bytes | None:
        """A PNG of the rows in their batches, for a failure that shows there."""
        if self._draw is None:
            return None
        from course_utils.plots import as_png

        return as_png(self._draw, (7, 2.8))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return repr(self._as_result(None))

    def _repr_html_(self) -> str:
        return self._as_result(self.picture).bundle()["text/html"]

    def _as_result(self, picture: bytes | None) -> Result:
        """It looks like an exercise's result, but carries no grade."""
        return Result("", "passed" if self.passed else "failed", self.message, picture)
