"""Whether a row of numbers is a header: wavelengths, years, or pandas' 0, 1, 2."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from course_utils.tables.cells import any_number, decimal_mark, is_word
from course_utils.tables.layout.body import Body, Row


def is_counting_header(body: Body, place: int) -> bool:
    """pandas names the columns of an array 0, 1, 2, 3."""
    if place > 0 or body.width < 4 or body.rows[0] != list(map(str, range(body.width))):
        return False
    return len(body.rows) > 1 and not _has_equal_steps(map(any_number, body.rows[1]), 1)


def numbers_are_names(body: Body, place: int, numbers: dict[int, float], words: int) -> bool:
    """Names run in order, and are unlike the data below."""
    row, steps = body.rows[place], np.diff(list(numbers.values()))
    if not ((steps > 0).all() or (steps < 0).all()) or (len(numbers) < 2 and not words):
        return False
    unlike = sum(_unlike(row[at], body.columns[at]) for at in numbers)
    if unlike > len(numbers) / 2 and (len(numbers) > 2 or words):
        return True
    below = body.over_numbers(body.rows[min(place + 1, len(body.rows) - 1)])[0]
    if len(set(steps)) != 1 or (len(steps) > 1 and _has_equal_steps(below.values(), steps[0])):
        return False
    # Equal steps, which the row below does not have.
    if len(numbers) > 4 or (len(numbers) > 2 and (words or _names_classes(body, row))):
        return True
    return steps[0] == 1 and (words > 0 or unlike >= len(numbers) / 2)


def _names_classes(body: Body, row: Row) -> bool:
    """Whether a word stands over a column of words that all repeat."""
    return any(
        is_word(cell) and cell not in column and min(Counter(column).values()) > 1
        for cell, column in zip(row, body.columns, strict=False)
    )


def _has_equal_steps(numbers: Iterable[float | None], step: float) -> bool:
    return set(np.diff([number for number in numbers if number is not None])) == {step}


def _unlike(cell: str, column: Row) -> bool:
    """Whether this number would be out of place in the column."""
    values = [number for text in column if (number := any_number(text)) is not None]
    if len(values) > 2 and cell.isdigit() and all(map(decimal_mark, filter(None, column))):
        return True
    low, high = min(values), max(values)
    reach = 10 * ((high - low) or abs(high) or 1)
    return not low - reach <= (any_number(cell) or 0) <= high + reach
