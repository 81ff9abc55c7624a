"""Have pandas parse a text table whose separator and layout are known."""

import warnings
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.cells import MISSING_NUMBER, clean
from course_utils.tables.files.lines import CheckedRows, count_even_lines
from course_utils.tables.layout.header import Layout
from course_utils.tables.sheet import Sheet, Source, sheet_from
from course_utils.wording import counted

_GAPS = [spell(gap) for gap, spell in product(MISSING_NUMBER, (str.lower, str.upper))] + ["NaN"]


def read_even_file(
    path: Path, encoding: str, source: Source, layout: Layout, width: int, padded: bool
) -> Sheet | None:
    """The quick way: pandas opens the file itself. None if any line needs a closer look."""
    if width < max(layout.width, 2) or "16" in encoding:
        return None
    count = count_even_lines(path, layout.first_line, source.separator, width)
    if not count:
        return None
    separator = r"\s+" if source.separator == " " else source.separator
    options = {"encoding": encoding, "skiprows": layout.first_line - 1, "skipinitialspace": padded}
    try:
        frame = _parse(path, separator, width, source, layout, **options)
    except pd.errors.ParserError:
        return None
    if len(frame) != count or not isinstance(frame.index, pd.RangeIndex):
        return None
    beyond = frame.iloc[:, layout.width :]
    if (beyond.notna() & beyond.ne("")).any(axis=None) or _has_blank_row(frame):
        return None
    frame.index = pd.RangeIndex(layout.first_line, layout.first_line + count)
    return sheet_from(frame.iloc[:, : layout.width], layout, source, blank_rows=0)


def read_line_by_line(path: Path, encoding: str, source: Source, layout: Layout) -> Sheet:
    """The careful way: pandas gets only the lines that are whole rows."""
    with path.open(encoding=encoding) as file:
        rows = CheckedRows(path.name, enumerate(file, 1), source.separator, layout)
        try:
            frame = _parse(rows, source.separator, layout.width, source, layout)
        except pd.errors.ParserError:
            frame = pd.DataFrame()
    if len(frame) != len(rows.numbers):
        raise ValueError(
            f'{path.name}: quotes (") inside its cells hide where the cells end. Remove them, or '
            "open the file in a spreadsheet and save it again."
        )
    frame.index = pd.Index(np.asarray(rows.numbers))
    sheet = sheet_from(frame, layout, source, rows.blank)
    if rows.short and rows.short[0] <= sheet.lines[-1]:
        raise rows.ragged(*rows.short)
    if rows.comments:
        sheet.notes.append(f"Skipped {counted(rows.comments, 'comment line')}.")
    return sheet


def _parse(
    file: Any, separator: str, width: int, source: Source, layout: Layout, **options: Any
) -> pd.DataFrame:
    """Plain numbers become numbers. All other cells stay as they were written."""
    plain = [] if source.decimal == separator else layout.plain
    # A column that turns out to hold words as well is looked at later.
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return pd.read_csv(
            file,
            sep=separator,
            names=range(width),
            compression=None,
            decimal="," if source.decimal == "," and plain else ".",
            dtype=dict.fromkeys(set(range(width)) - set(plain), object),
            keep_default_na=False,
            na_values=dict.fromkeys(plain, _GAPS),
            **{"skipinitialspace": True} | options,
        )


def _has_blank_row(frame: pd.DataFrame) -> bool:
    rows = np.arange(len(frame))
    for key in sorted(frame, key=lambda key: frame[key].dtype == object):
        cells = frame[key].iloc[rows]
        rows = rows[cells.isna() if cells.dtype.kind in "iuf" else cells.map(clean) == ""]
        if not len(rows):
            return False
    return True
