"""Read an .xlsx workbook with openpyxl."""

import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils.tables.cells import clean, proven_decimal
from course_utils.tables.layout.header import SAMPLE_ROWS, find_layout
from course_utils.tables.sheet import Sheet, Source, column_from_row, sheet_from
from course_utils.wording import listing


def read_workbook(path: Path, is_labels: bool) -> Sheet:
    import openpyxl  # slow to import, and most files do not need it

    # openpyxl warns about styles that it does not know; they do not touch the values.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except (zipfile.BadZipFile, KeyError, OSError):
            raise ValueError(
                f"{path.name} is a zip archive or a damaged workbook. Unpack it, or save the "
                "table again as .xlsx or .csv."
            ) from None
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        for page in pages:
            page.reset_dimensions()  # some programs record the wrong size
        page = max(pages, key=_likeness_to_a_table)
        rows = _filled_rows(page.iter_rows(values_only=True))
    if is_labels and len(rows) == 1:
        sheet = column_from_row(path.name, rows[min(rows)])
    else:
        sheet = _from_rows(path.name, rows)
    others = [repr(other.title) for other in book.worksheets if other is not page]
    unread = f", and not {listing(others)}" if others else ""
    sheet.notes.insert(0, f"Read the sheet {page.title!r} of {path.name}{unread}.")
    return sheet


def _likeness_to_a_table(page: Any) -> tuple[bool, int]:
    """The first sheet wins, unless it is empty or a cover page."""
    rows = _filled_rows(islice(page.iter_rows(values_only=True), SAMPLE_ROWS)).values()
    wide = [row for row in rows if sum(cell is not None for cell in row) > 1]
    return sum(any(isinstance(c, int | float) for c in row) for row in wide) > 3, min(len(rows), 6)


def _filled_rows(rows: Iterable[Sequence[Any]]) -> dict[int, list[Any]]:
    """The rows that are not blank, by number. Dates and TRUE become text, as in a .csv."""
    return {
        number: [cell if cell is None or type(cell) in (int, float) else str(cell) for cell in row]
        for number, row in enumerate(rows, 1)
        if any(map(clean, row))
    }


def _from_rows(file: str, rows: dict[int, list[Any]]) -> Sheet:
    width = max(map(len, rows.values()), default=0)
    rows = {number: row + [None] * (width - len(row)) for number, row in rows.items()}
    first = islice(rows.items(), SAMPLE_ROWS)
    layout = find_layout(file, {number: list(map(clean, row)) for number, row in first})
    rows = {number: row for number, row in rows.items() if number >= layout.first_line}
    for number, row in rows.items():
        if extra := [text for cell in row[layout.width :] if (text := clean(cell))]:
            raise ValueError(
                f"{file}, row {number}: {extra[0]!r} is to the right of the table's "
                f"{layout.width} columns. Delete it, or give its column a name."
            )
    cells = [row[: layout.width] for row in rows.values()]
    frame = pd.DataFrame(cells, index=list(rows), dtype=object).infer_objects()
    blank_rows = max(rows) - min(rows) + 1 - len(rows)
    # A workbook's real numbers say nothing about the marks in numbers that were typed as text.
    typed = (clean(cell) for row in cells[:SAMPLE_ROWS] for cell in row if isinstance(cell, str))
    source = Source(file, "row", proven_decimal(typed).strip("?"))
    return sheet_from(frame, layout, source, blank_rows)
