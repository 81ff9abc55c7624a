"""Messages as HTML, for a notebook's light or dark theme."""

import re
from html import escape

BLUE, GREEN, ORANGE, GREY = "#0072B2", "#009E73", "#D55E00", "#888888"


def prose(text: str) -> str:
    """The text made safe for a page, with what stands in `backticks` shown as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def box(body: str, colour: str, style: str) -> str:
    """The HTML `body` beside a coloured bar. `style` is further CSS."""
    style = f"border-left:4px solid {colour};padding:0.4em 0.8em;{style}"
    # The classes stop MathJax from reading a $ in a student's text as the start of a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
