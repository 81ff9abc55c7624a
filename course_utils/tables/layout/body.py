"""The columns as the lower rows show them, for the rows at the top to be held against."""

from collections import Counter

from course_utils.tables.cells import any_number, is_number, is_word, word_key

Row = list[str]
MOST_TITLES = 100


def lower_part(rows: list) -> list:
    """The rows that are far enough down to be data."""
    return rows[min(len(rows) // 2, MOST_TITLES) :]


def filled_width(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


class Body:
    """A file's first rows, none blank, with their line numbers. `spaced`: split at spaces."""

    def __init__(self, rows: list[Row], lines: list[int], spaced: bool) -> None:
        self.rows, self.lines, self.spaced = rows, lines, spaced
        below, anywhere = Counter(map(len, lower_part(rows))), Counter(map(len, rows))
        self.length = max(below, key=lambda n: (below[n] + anywhere[n], n))  # of a usual row
        self.regular = [row for row in rows if len(row) == self.length]
        lower = [row for row in lower_part(rows) if len(row) == self.length]
        self.width = max(map(filled_width, self.regular))  # without empty cells at the end
        self.usually_filled = sorted(map(filled_width, lower))[len(lower) // 2]
        self.columns = [[row[place] for row in lower] for place in range(self.width)]
        self.used = sum(map(any, self.columns))
        self.numeric = [
            sum(map(is_number, column)) >= max(1, sum(map(is_word, column)))
            for column in self.columns
        ]

    def has_row_names(self) -> bool:
        """R writes a first column of row names, and gives it no name in the header."""
        first = self.columns[0]
        return len(set(first)) == len(first) and all(c.isdigit() or is_word(c) for c in first)

    def blank_below(self, place: int) -> bool:
        return self.lines[place] + 1 not in self.lines

    def over_numbers(self, row: Row) -> tuple[dict[int, float], int]:
        """In the numeric columns: this row's numbers by place, and its count of words."""
        cells = {at: cell for at, cell in enumerate(row[: self.width]) if self.numeric[at]}
        numbers = {at: n for at, cell in cells.items() if (n := any_number(cell)) is not None}
        return numbers, sum(map(is_word, cells.values()))

    def recurs(self, row: Row) -> bool:
        """Whether the row's words come again in their columns, as class names do."""
        others = [other for other in self.regular if other is not row]
        again = [
            any(word_key(other[at]) == word_key(cell) for other in others)
            for at, cell in enumerate(row[: self.width])
            if not self.numeric[at] and is_word(cell)
        ]
        return sum(again) > len(again) / 2
