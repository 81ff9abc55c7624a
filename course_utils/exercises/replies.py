"""What an exercise says back, as plain text, as HTML and as data for a program."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from IPython import get_ipython
from IPython.display import display

RESULT_TYPE = "application/vnd.next-batch.result+json"
Status = Literal["passed", "failed", "not-attempted"]
_LOOKS = {
    "passed": ("✓ Passed", "#009E73"),
    "failed": ("✗ Not yet", "#D55E00"),
    "not-attempted": ("○ Not attempted", "#888888"),
}


class Reply:
    """Shown at once, and once only, wherever in a cell the call that made it stands."""

    _shown_in_cell: int | None = None

    def bundle(self) -> dict[str, Any]:
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        shell = get_ipython()
        if shell is not None and self._shown_in_cell != shell.execution_count:
            self._shown_in_cell = shell.execution_count
            display(self.bundle(), raw=True)

    show = _ipython_display_


@dataclass(repr=False)
class Result(Reply):
    """The outcome of one `check`."""

    exercise: str
    status: Status
    message: str
    picture: bytes | None = field(default=None, compare=False)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]}. {self.message}"

    def bundle(self) -> dict[str, Any]:
        heading, colour = _LOOKS[self.status]
        body = _as_html(self.message)
        if self.picture:
            source = f"data:image/png;base64,{b64encode(self.picture).decode()}"
            body += f'<br><img src="{source}" alt="The rows in each batch" style="max-width:100%">'
        return {
            "text/plain": repr(self),
            "text/html": _box(heading, body, colour),
            RESULT_TYPE: {
                "exercise": self.exercise,
                "status": self.status,
                "message": self.message,
            },
        }


@dataclass(repr=False)
class Note(Reply):
    """A hint, or a solution with its code."""

    heading: str
    text: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.heading}. {self.text}\n\n{self.code}".rstrip()

    def bundle(self) -> dict[str, Any]:
        code = f'<pre style="margin:0.6em 0 0"><code>{escape(self.code)}</code></pre>'
        body = _as_html(self.text) + (code if self.code else "")
        return {"text/plain": repr(self), "text/html": _box(self.heading, body, "#0072B2")}


def _as_html(text: str) -> str:
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _box(heading: str, body: str, colour: str) -> str:
    # The theme keeps its own text colour; the classes stop MathJax reading $ in a student's text.
    style = f"border-left:4px solid {colour};padding:0.4em 0.8em;white-space:pre-wrap"
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" style="{style}"><strong>{heading}.</strong> {body}</div>'
