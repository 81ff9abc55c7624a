"""Which of a file's first rows are titles, which is the header, and where the data starts."""

from collections import Counter

import numpy as np

from course_utils.tables import cells
from course_utils.tables.cells import any_number, clean, is_number, is_word, name_key, word_key
from course_utils.tables.files.grid import HEAD_ROWS, Form, Grid

Row = list[str]


def _filled_width(row: Row) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1]), 0)


class Head:
    """A file's first rows. The top ones are held against the columns as lower rows show them."""

    def __init__(self, grid: Grid) -> None:
        self.source, self.lines = grid.source, list(grid.rows)[:HEAD_ROWS]
        rows, titles = [grid.rows[line] for line in self.lines], min(len(self.lines) // 2, 100)
        sizes = Counter(map(len, rows + rows[titles:]))
        self.length = max(sizes, key=lambda size: (sizes[size], size))  # of a usual row
        # A wide table is judged by the columns at its two sides.
        left, right = slice(50), slice(max(50, self.length - 50), None)
        self.rows = [list(map(str, row)) for row in rows]
        for row, raw in zip(self.rows, rows, strict=True):
            row[left], row[right] = map(clean, raw[left]), map(clean, raw[right])
        self.regular = [row for row in self.rows if len(row) == self.length]
        self.lower = [row for row in self.rows[titles:] if len(row) == self.length] or self.regular
        self.width = max(map(_filled_width, self.regular))  # without empty cells at the end
        judged = [*range(self.width)[left], *range(self.width)[right]]
        self.columns = {at: [row[at] for row in self.lower] for at in judged}
        self.units = {}  # of the columns of numbers
        for at, column in self.columns.items():
            unit = cells.shared_unit(column)
            words = sum(is_word(cell, unit) for cell in column)
            if sum(is_number(cell, unit) for cell in column) >= max(1, words):
                self.units[at] = unit

    def find_start(self, form: Form) -> tuple[int | None, int]:
        """The places of the header, if there is one, and of the first row of data."""
        top, first = self._guess()
        start = first if top is None else top
        hits = [len(form.names & set(map(name_key, row[:100]))) for row in self.rows[: first + 20]]
        if form.header is False:
            return None, start
        if form.header is None:
            if max(hits) <= min(len(form.names), len(self.columns)) / 2:
                return top, first
            start = hits.index(max(hits))  # the names that a recipe expects
        elif form.header is not True:
            if (line := form.header or self.lines[0]) not in self.lines:
                raise ValueError(
                    f"header is {line!r}. Give True, False, or the names' line number."
                )
            return self.lines.index(line), self.lines.index(line) + 1
        return start, first if top is not None and start < first < len(self.rows) else start + 1

    def names(self, top: int) -> Row:
        """One for each column of the table; "" where the header has none."""
        row = list(map(clean, self.rows[top]))
        names = row[row[0] == "#" and _filled_width(row) > self.width : _filled_width(row)]
        names[0] = names[0].removeprefix("# ")  # as np.savetxt writes a header
        width = max(len(names), sorted(map(_filled_width, self.lower))[len(self.lower) // 2])
        if len(row) >= width:
            return names + [""] * (width - len(names))
        if width - len(names) == 1 and self._has_row_names():
            return ["", *names]
        problem = f"the header has {len(names)} names but the rows have {width} values"
        raise self.source.fault(self.lines[top], f"{problem}. Name them all, or check sep=.")

    def _guess(self) -> tuple[int | None, int]:
        top = None
        for place, row in enumerate(self.rows):
            is_header = self._is_pandas_header(place)
            if not is_header and self._is_title(place):
                continue
            if not is_header and self._is_data(place, top):
                break
            if top is None or self._naming(row) >= self._naming(self.rows[top]):
                top = place
        else:
            place = len(self.rows) if top is not None else 0
        # A short or nearly empty row just above is a damaged row of data, not a title.
        while place > (0 if top is None else top + 1):
            row, is_next = self.rows[place - 1], self.lines[place - 1] + 1 in self.lines
            numbers, words = self._over_numbers(row)
            is_like_data = top is not None or (is_next and (numbers or self._recurs(row)))
            if words or row[0].startswith(("#", "@", "```")) or not is_like_data:
                break
            place -= 1
        return top, place

    def _is_title(self, place: int) -> bool:
        row, spaced = self.rows[place], self.source.separator == " "
        # Old TensorFlow tutorials' files start with the counts of rows and features.
        counts = row[0].isdigit() and row[1:2] == [str(self.width - 1)] and len(row) > 3
        if counts and all(map(is_word, row[2:])) and len(self.units) == len(self.columns):
            return True
        used = sum(map(any, zip(*self.lower, strict=True)))
        if sum(map(bool, row)) <= used / 2 or row[0].startswith(("```", "sep=")):
            return True
        # A sentence splits into any number of cells.
        short = self.width - _filled_width(row) + (row[0] == "#" and spaced)
        fits = not short or len(row) == self.length or (short == 1 and self._has_row_names())
        apart = spaced or row[0].startswith(("#", "@")) or self.lines[place] + 1 not in self.lines
        return not fits and apart and sum(map(is_word, row)) > len(row) / 2

    def _is_data(self, place: int, top: int | None) -> bool:
        row, after_header = self.rows[place], top is not None
        is_ragged = len(row) != self.length and _filled_width(row) != self.width
        if is_ragged and row[0] != "#" and sum(map(is_number, row)) > len(row) / 2:
            return True
        if not self.units:
            return after_header or self._recurs(row)
        numbers, words = self._over_numbers(row)
        if not numbers:
            return not words or (after_header and self._recurs(row))
        if top is not None and len(set(self.rows[top])) == self.length and len(numbers) < 5:
            return True  # every column has its name, and a few numbers run in order by chance
        plausible = after_header or len(numbers) >= words
        return self._recurs(row) or (plausible and not self._are_names(place, numbers, words))

    def _naming(self, row: Row) -> tuple[bool, int]:
        """Higher for column names than for a row of units or of group names."""
        names = {cell for cell in row if cell[:1] not in "([" and not cells.UNIT.fullmatch(cell)}
        return len(row) <= self.length + row.count("#"), len(names)

    def _is_pandas_header(self, place: int) -> bool:
        """pandas writes no name over an index, and 0, 1, 2, 3 over an array."""
        row, starts = self.rows[place], [other[0] for other in self.regular[:3]]
        if row is self.regular[0] and not row[0] and all(row[1:]):
            are_names = row[1:] == ["0"] or (all(map(is_word, row[1:])) and not self._recurs(row))
            return starts == ["", "0", "1"] or (are_names and self._has_row_names())
        counts = place == 0 and len(row) > 3 and row == list(map(str, range(self.width)))
        return counts and self._steps(1) != {1}

    def _are_names(self, place: int, numbers: dict, words: int) -> bool:
        """Wavelengths or years as a header run in order, and are unlike the data below."""
        row, steps, count = self.rows[place], self._steps(place), len(numbers)
        if (steps and min(steps) <= 0 <= max(steps)) or (count < 2 and not words):
            return False
        unlike = sum(_is_out_of_place(row[at], self.columns[at]) for at in numbers)
        if unlike > count / 2 and (count > 2 or words):
            return True
        if len(steps) != 1 or (count > 2 and self._steps(place + 1) == steps):
            return False
        classes = (at for at, c in self.columns.items() if min(Counter(c).values()) > 1)
        named = words or any(is_word(c) for at in classes for c in {*row[at : at + 1]})
        return count > (2 if named else 4) or (steps == {1} and (words > 0 or unlike >= count / 2))

    def _steps(self, place: int) -> set[float]:
        """The differences between a row's neighbouring numbers."""
        numbers = self._over_numbers(self.rows[min(place, len(self.rows) - 1)])[0]
        return set(np.diff([number for at, number in numbers.items() if at < 50]))

    def _over_numbers(self, row: Row) -> tuple[dict, int]:
        """In the columns of numbers: this row's numbers by place, and its count of words."""
        found = [(at, row[at], unit) for at, unit in self.units.items() if at < len(row)]
        numbers = {at: any_number(cell) for at, cell, unit in found if is_number(cell, unit)}
        return numbers, sum(is_word(cell, unit) for _, cell, unit in found)

    def _recurs(self, row: Row) -> bool:
        """Whether the row's words come again in their columns, as class names do."""
        others = [other for other in self.regular if other is not row]
        texts = {at: row[at] for at in self.columns.keys() - self.units if at < len(row)}
        places = [at for at, text in texts.items() if is_word(text) or text == "-"]
        again = [word_key(row[at]) in (word_key(other[at]) for other in others) for at in places]
        return sum(again) > len(again) / 2

    def _has_row_names(self) -> bool:
        """R writes a first column of row names, and gives it no name in the header."""
        first = self.columns[0]
        return len(set(first)) == len(first) and all(c.isdigit() or is_word(c) for c in first)


def _is_out_of_place(cell: str, column: Row) -> bool:
    values = [number for text in column if (number := any_number(text)) is not None]
    if len(values) > 2 and cell.isdigit() and all(map(cells.decimal_mark, filter(None, column))):
        return True
    low, high = min(values), max(values)
    reach = 10 * ((high - low) or abs(high) or 1)
    return not low - reach <= (any_number(cell) or 0) <= high + reach
