"""What a file's first rows show: the column names, the first line of data, the decimal mark."""

from dataclasses import dataclass
from itertools import chain

from course_utils.tables.cells import is_number, proven_decimal, thousands_mark
from course_utils.tables.layout.body import Body, Row, filled_width
from course_utils.tables.layout.start import find_start
from course_utils.wording import listing

SAMPLE_ROWS = 300


@dataclass
class Layout:
    header: Row | None
    first_line: int  # of the data
    width: int
    plain: list[int]  # the columns of numbers that pandas can be left to read
    decimal: str  # "." or ",", "?" if the cells could mean either, "" if none has a mark
    notes: list[str]


def find_layout(file: str, sample: dict[int, Row], spaced: bool = False) -> Layout:
    """Judge the first rows (by line number, none blank) against the columns below them."""
    if not sample:
        raise ValueError(f"{file} is empty. Save or download it again.")
    lines, rows = list(sample), list(sample.values())
    if len(rows) == 1 and not any(map(is_number, rows[0])):
        raise ValueError(f"{file} has one line of words and no rows of data. Export it again.")
    body = Body(rows, lines, spaced)
    top, first = find_start(body)
    if top is None:
        header, width = None, body.width
        notes = ["Found no header, so the columns are numbered from 0."]
    else:
        header = _names(file, body, top)
        width, notes = len(header), [f"Took the column names from line {lines[top]}."]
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


def _names(file: str, body: Body, top: int) -> Row:
    """One for each column of the table; "" where the header has none."""
    row = body.rows[top]
    names = row[: filled_width(row)]
    if names[0] == "#" and len(names) > body.width:  # as np.savetxt writes a header
        names = names[1:]
    else:
        names[0] = names[0].removeprefix("# ")
    width = max(len(names), body.usually_filled)
    unnamed = [""] * (width - len(names))
    if len(row) >= width:
        return names + unnamed
    if len(unnamed) == 1 and body.has_row_names():
        return unnamed + names
    raise ValueError(
        f"{file}, line {body.lines[top]}: the header has {len(names)} names but the rows have "
        f"{width} values. Give every column a name."
    )
