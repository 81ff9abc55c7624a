"""Numbers and lists as they are written in a message."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """Such as "1 row" or "5,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def count(number: int | None, noun: str) -> str:
    """The same without a comma, for a number that also stands in a shape or in code."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], most: int = 8, last: str = ", ") -> str:
    """Such as "a, b, c" or "a, b and 5 more". `last` stands before the last item."""
    words = [str(item) for item in items]
    if len(words) > most:
        words, last = [*words[:most], f"{len(words) - most:,} more"], " and "
    return ", ".join([*words[:-2], last.join(words[-2:])])
