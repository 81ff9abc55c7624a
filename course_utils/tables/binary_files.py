"""Read .xlsx and .npy files."""

import warnings
import zipfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.cells import clean, proven_decimal
from course_utils.tables.layout import SAMPLE_ROWS, filled_width, find_layout
from course_utils.tables.sheet import Sheet, Source, make_sheet, refuse_too_many, sheet_from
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


def read_array(path: Path) -> Sheet:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except ValueError as error:
        raise ValueError(
            f"{path.name} is cut short, or holds Python objects, which are never unpickled because "
            "that can run code. Save plain numbers: np.save(path, array.astype('float32'))."
        ) from error
    refuse_too_many(path.name, array.size)
    if array.size == 0 or array.ndim == 0:
        raise ValueError(f"{path.name} has no rows (its shape is {array.shape}). Save it again.")
    if array.dtype.kind == "c":
        raise ValueError(f"{path.name} holds complex numbers. Save abs(array) or array.real.")
    names = list(array.dtype.names) if array.dtype.names else None
    # Copied, so that nothing keeps the file open.
    copy = np.array(array, np.uint8 if array.dtype == bool and array.ndim > 1 else None)
    frame = pd.DataFrame(copy.reshape((-1,) if names else (len(array), -1)))
    for key in frame.columns[[kind.kind in "OS" for kind in frame.dtypes]]:
        frame[key] = [cell.decode() if isinstance(cell, bytes) else cell for cell in frame[key]]
    sheet = make_sheet(frame, names, Source(path.name, "row", "."))
    sheet.is_flattened = array.ndim > 2
    flattened = f", and flattened each row to {frame.shape[1]} values" * sheet.is_flattened
    sheet.notes.insert(0, f"Read {path.name} as an array of shape {array.shape}{flattened}.")
    return sheet


def column_from_row(file: str, cells: Sequence[Any], decimal: str = "") -> Sheet:
    """Labels that were saved as one row."""
    cells = cells[: filled_width([clean(cell) for cell in cells])]
    frame = pd.DataFrame({0: list(cells)}, index=range(1, len(cells) + 1), dtype=object)
    sheet = make_sheet(frame, None, Source(file, "value", decimal or "."))
    sheet.notes.append("Its one row holds a label for each row of features.")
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
