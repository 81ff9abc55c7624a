"""Read a text table with pandas."""

import io
import warnings
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

from course_utils.tables.cells import MISSING_NUMBER, clean
from course_utils.tables.layout import SAMPLE_ROWS, Layout, find_layout
from course_utils.tables.lines import CheckedRows, count_even_lines, split_line
from course_utils.tables.separator import NAMES, ONE_COLUMN
from course_utils.tables.sheet import Sheet, Source, refuse_too_many, sheet_from
from course_utils.wording import counted

# A table has little text to judge by, so the choice is kept to what spreadsheets write.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS = ["cp1252", "cp1251", "cp932", "cp949", "gb18030"]
_GAPS = [spell(gap) for gap, spell in product(MISSING_NUMBER, (str.lower, str.upper))] + ["NaN"]


def find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(65_536) + file.readline(65_536), b"")
        first = next(blocks, b"")
        # Plain ASCII fits every encoding, so the first block that has more is the one to judge.
        sample = next((block for block in chain([first], blocks) if not block.isascii()), first)
    encoding = chardet.detect(sample, include_encodings=_UNICODE + _WINDOWS)["encoding"]
    if encoding is None:
        raise ValueError(f"{path.name} is not text. Save the table as .csv, .xlsx or .npy.")
    return encoding


def first_lines(path: Path, encoding: str) -> list[str]:
    with path.open(encoding=encoding) as file:
        return [*islice(file, 20), *file.readlines(200_000)[:SAMPLE_ROWS]]


def read_text(path: Path, encoding: str, separator: str, decimal: str = "") -> Sheet:
    """`decimal` is the mark to assume if the file's own numbers prove none."""
    head = first_lines(path, encoding)
    sample = _sample(path, encoding, separator, len(head))
    layout = find_layout(path.name, sample, spaced=separator == " ")
    refuse_too_many(path.name, path.stat().st_size * len(head) // len("".join(head)) * layout.width)
    decimal = layout.decimal.strip("?") or decimal
    source = Source(path.name, "line", decimal, separator)
    width = len(sample[layout.first_line])  # with any separators that end the line
    sheet = _read_even_file(path, encoding, source, layout, width)
    if sheet is None:
        sheet = _read_line_by_line(path, encoding, source, layout)
    if separator != ONE_COLUMN:
        marks = ", with decimal commas" if decimal == "," else ""
        sheet.notes.insert(0, f"Read {path.name} as values separated by {NAMES[separator]}{marks}.")
    if layout.decimal == "?" and not decimal and separator == ";":
        sheet.notes.append("Read numbers like 1.234 or 1,234 as decimals; they could be thousands.")
    if not encoding.lower().startswith(("ascii", "utf")):
        sheet.notes.append(f"Took the text's encoding to be {encoding}.")
    return sheet


def _sample(path: Path, encoding: str, separator: str, last_line: int) -> dict[int, list[str]]:
    sample = {}
    with path.open(encoding=encoding) as file:
        lines = enumerate(file, 1)
        for number, line in lines:
            if any(row := list(map(clean, split_line(path.name, number, line, lines, separator)))):
                sample[number] = row
            if number >= last_line and len(sample) >= 20:
                break
    return sample


def _read_even_file(
    path: Path, encoding: str, source: Source, layout: Layout, width: int
) -> Sheet | None:
    """The quick way: pandas opens the file itself. None if any line needs a closer look."""
    if width < max(layout.width, 2) or "16" in encoding:
        return None
    count = count_even_lines(path, layout.first_line, source.separator, width)
    if not count:
        return None
    separator = r"\s+" if source.separator == " " else source.separator
    # pandas reads UTF-8, which includes ASCII, on several cores.
    encoding = "utf-8" if encoding == "ascii" else encoding
    padded = any(f"{source.separator} " in line for line in first_lines(path, encoding))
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


def _read_line_by_line(path: Path, encoding: str, source: Source, layout: Layout) -> Sheet:
    with path.open(encoding=encoding) as file:
        rows = CheckedRows(path.name, enumerate(file, 1), source.separator, layout)
        try:
            frame = _parse(io.BufferedReader(rows), source.separator, layout.width, source, layout)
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
