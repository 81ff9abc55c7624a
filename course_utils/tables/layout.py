"""Where the table starts: which of a file's first rows are titles, the header and data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from course_utils.tables.cells import (
    any_number,
    decimal_mark,
    is_number,
    is_word,
    proven_decimal,
    thousands_mark,
    unit,
    word_key,
)
from course_utils.wording import listing

Row = list[str]
SAMPLE_ROWS = 300
MOST_TITLES = 100


@dataclass
class Layout:
    header: Row | None
    first_line: int  # of the data
    width: int
    plain: list[int]  # the columns of numbers that pandas can be left to read
    decimal: str  # "." or ",", "?" if the cells could mean either, "" if none has a mark
    notes: list[str]


def lower_part(rows: list) -> list:
    """The rows that are far enough down to be data."""
    return rows[min(len(rows) // 2, MOST_TITLES) :]


def filled_width(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def find_layout(file: str, sample: dict[int, Row], spaced: bool = False) -> Layout:
    """Judge the first rows (by line number, none blank) against the columns below them."""
    if not sample:
        raise ValueError(f"{file} is empty. Save or download it again.")
    lines, rows = list(sample), list(sample.values())
    if len(rows) == 1 and not any(map(is_number, rows[0])):
        raise ValueError(f"{file} has one line of words and no rows of data. Export it again.")
    body = _Body(rows, lines, spaced)
    top, first = body.find_start()
    header, width, notes = None, body.width, []
    if top is None:
        notes.append("Found no header, so the columns are numbered from 0.")
    else:
        header = _names(rows[top], body)
        width = max(len(header), body.usually_filled)
        if width - len(header) > max(1, len(rows[top]) - len(header)) or (
            len(header) < width and len(rows[top]) < width and not body.has_row_names()
        ):
            raise ValueError(
                f"{file}, line {lines[top]}: the header has {len(header)} names but the rows have "
                f"{width} values. Give every column a name."
            )
        padding = [""] * (width - len(header))
        header = header + padding if len(rows[top]) >= width else padding + header
        notes.append(f"Took the column names from line {lines[top]}.")
    if skipped := [lines[place] for place in range(first) if place != top]:
        text = " ".join(filter(None, sample[skipped[0]]))[:40]
        which = f"line{'s' * (len(skipped) > 1)} {listing(skipped)}"
        notes.append(f"Skipped {which}: neither column names nor data ({text!r}).")
    if first == len(rows):
        raise ValueError(f"{file} has a header but no rows of data. Export it again.")
    numeric = {
        at: [row[at] for row in rows[first:] if at < len(row)]
        for at in range(min(width, body.width))
        if body.numeric[at]
    }
    plain = [at for at, cells in numeric.items() if not thousands_mark(cells)]
    decimal = proven_decimal(chain.from_iterable(numeric.values()))
    return Layout(header, lines[first], width, plain, decimal, notes)


def _names(row: Row, body: "_Body") -> Row:
    names = row[: filled_width(row)]
    if names[0] == "#" and len(names) > body.width:  # as np.savetxt writes a header
        return names[1:]
    return [names[0].removeprefix("# "), *names[1:]]


class _Body:
    """The columns as the lower rows show them."""

    def __init__(self, rows: list[Row], lines: list[int], spaced: bool) -> None:
        self.rows, self.lines, self.spaced = rows, lines, spaced
        lengths = Counter(map(len, lower_part(rows)))
        shared = Counter(map(len, rows))
        length = max(lengths, key=lambda n: (lengths[n] + shared[n], n))
        self.regular = [row for row in rows if len(row) == length]
        lower = [row for row in lower_part(rows) if len(row) == length]
        self.width = max(map(filled_width, self.regular))
        self.usually_filled = sorted(map(filled_width, lower))[len(lower) // 2]
        self.columns = [[row[place] for row in lower] for place in range(self.width)]
        self.used = sum(map(any, self.columns))
        self.numeric = [
            sum(map(is_number, column)) >= max(1, sum(map(is_word, column)))
            for column in self.columns
        ]

    def find_start(self) -> tuple[int | None, int]:
        """The places of the header, if there is one, and of the first row of data."""
        top = None
        for place, row in enumerate(self.rows):
            if self._is_title(place):
                continue
            if self._is_data(place, after_header=top is not None):
                break
            if top is None or self._naming(row) >= self._naming(self.rows[top]):
                top = place
        else:
            place = len(self.rows) if top is not None else 0
        # A short or nearly empty row just above is a damaged row of data, not a title.
        while place > (0 if top is None else top + 1) and self._is_fragment(place - 1, top):
            place -= 1
        return top, place

    def has_row_names(self) -> bool:
        """R writes a first column of row names, and gives it no name in the header."""
        first = self.columns[0]
        return len(set(first)) == len(first) and all(c.isdigit() or is_word(c) for c in first)

    def _naming(self, row: Row) -> tuple[bool, int]:
        """Higher for column names than for a row of units or of group names."""
        units = {cell for cell in row if cell[:1] in "([" or unit(f"1 {cell}") == cell}
        return len(row) <= len(self.regular[0]) + row.count("#"), len(set(row) - units)

    def _is_title(self, place: int) -> bool:
        row = self.rows[place]
        # Old TensorFlow tutorials' files start with the counts of rows and features.
        counts = row[0].isdigit() and row[1:2] == [str(self.width - 1)] and len(row) > 3
        if counts and all(map(is_word, row[2:])) and all(self.numeric):
            return True
        if self._is_index_header(row):
            return False
        if sum(map(bool, row)) <= self.used / 2 or row[0].startswith(("```", "sep=")):
            return True
        # A sentence splits into any number of cells.
        count = filled_width(row) - (row[0] == "#" and self.spaced)
        fits = count == self.width or len(row) == len(self.regular[0])
        fits = fits or (count == self.width - 1 and self.has_row_names())
        set_apart = self.spaced or row[0].startswith(("#", "@")) or self._blank_below(place)
        return not fits and set_apart and sum(map(is_word, row)) > len(row) / 2

    def _blank_below(self, place: int) -> bool:
        return self.lines[place] + 1 not in self.lines

    def _is_index_header(self, row: Row) -> bool:
        """pandas leaves the first name blank, over an index that starts 0, 1."""
        start = [other[0] for other in self.regular[:3]]
        return row is self.regular[0] and start == ["", "0", "1"] and all(row[1:])

    def _is_counting_header(self, place: int) -> bool:
        """pandas names the columns of an array 0, 1, 2, 3."""
        if place > 0 or self.width < 4 or self.rows[0] != list(map(str, range(self.width))):
            return False
        return len(self.rows) > 1 and not _has_equal_steps(map(any_number, self.rows[1]), 1)

    def _is_fragment(self, place: int, top: int | None) -> bool:
        row = self.rows[place]
        numbers, words = self._over_numbers(row)
        if words or row[0].startswith(("#", "@", "```")):
            return False
        if top is not None:
            return True
        return not self._blank_below(place) and (bool(numbers) or self._recurs(row))

    def _is_data(self, place: int, after_header: bool) -> bool:
        row = self.rows[place]
        if self._is_index_header(row) or self._is_counting_header(place):
            return False
        is_ragged = len(row) != len(self.regular[0]) and filled_width(row) != self.width
        if is_ragged and row[0] != "#" and sum(map(is_number, row)) > len(row) / 2:
            return True
        if not any(self.numeric):
            return after_header or self._recurs(row)
        numbers, words = self._over_numbers(row)
        if not numbers:
            return not words or (after_header and self._recurs(row))
        if self._recurs(row):
            return True
        plausible = after_header or len(numbers) >= words
        return plausible and not self._numbers_are_names(place, numbers, words)

    def _over_numbers(self, row: Row) -> tuple[dict[int, float], int]:
        """In the numeric columns: this row's numbers by place, and its count of words."""
        cells = {at: cell for at, cell in enumerate(row[: self.width]) if self.numeric[at]}
        numbers = {at: n for at, cell in cells.items() if (n := any_number(cell)) is not None}
        return numbers, sum(map(is_word, cells.values()))

    def _recurs(self, row: Row) -> bool:
        """Whether the row's words come again in their columns, as class names do."""
        again = [
            sum(word_key(other[at]) == word_key(cell) for other in self.regular if other is not row)
            > 0
            for at, cell in enumerate(row[: self.width])
            if not self.numeric[at] and is_word(cell)
        ]
        return sum(again) > len(again) / 2

    def _names_classes(self, row: Row) -> bool:
        """Whether a word stands over a column of words that all repeat."""
        return any(
            is_word(cell) and cell not in column and min(Counter(column).values()) > 1
            for cell, column in zip(row, self.columns, strict=False)
        )

    def _numbers_are_names(self, place: int, numbers: dict[int, float], words: int) -> bool:
        """Wavelengths, years and pandas' 0, 1, 2 run in order, and are unlike the data below."""
        row, steps = self.rows[place], np.diff(list(numbers.values()))
        if not ((steps > 0).all() or (steps < 0).all()) or (len(numbers) < 2 and not words):
            return False
        unlike = sum(_unlike(row[at], self.columns[at]) for at in numbers)
        if unlike > len(numbers) / 2 and (len(numbers) > 2 or words):
            return True
        below = self._over_numbers(self.rows[min(place + 1, len(self.rows) - 1)])[0]
        if len(set(steps)) != 1 or (len(steps) > 1 and _has_equal_steps(below.values(), steps[0])):
            return False
        # Equal steps, which the row below does not have.
        if len(numbers) > 4 or (len(numbers) > 2 and (words or self._names_classes(row))):
            return True
        return steps[0] == 1 and (words > 0 or unlike >= len(numbers) / 2)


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
