"""Read a text file with pandas, checking each line on the way: pandas pads short ones silently."""

import csv
import io
import warnings
from array import array
from collections.abc import Iterator
from itertools import chain, islice, product
from pathlib import Path

import chardet
import numpy as np
import pandas as pd

from .cells import MISSING_NUMBER, clean, counted
from .layout import SAMPLE_ROWS, Layout, filled_width, find_layout
from .separator import NAMES, ONE_COLUMN
from .sheet import Sheet, Source, refuse_too_many, sheet_from

Lines = Iterator[tuple[int, str]]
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
    head = first_lines(path, encoding)
    sample = {}
    with path.open(encoding=encoding) as file:
        lines = enumerate(file, 1)
        for number, line in lines:
            if any(row := list(map(clean, split_line(path.name, number, line, lines, separator)))):
                sample[number] = row
            if number >= len(head) and sample:
                break
    layout = find_layout(path.name, sample)
    refuse_too_many(path.name, path.stat().st_size * len(head) // len("".join(head)) * layout.width)
    if layout.decimal in (".", ","):
        decimal = layout.decimal
    plain = [] if decimal == separator else layout.plain
    with path.open(encoding=encoding) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are looked at later
        rows = _CheckedRows(path.name, enumerate(file, 1), separator, layout)
        frame = pd.read_csv(
            rows,
            sep=separator,
            names=range(layout.width),
            skipinitialspace=True,
            skip_blank_lines=False,
            decimal="," if decimal == "," and plain else ".",
            dtype=dict.fromkeys(set(range(layout.width)) - set(plain), object),
            keep_default_na=False,
            na_values=dict.fromkeys(plain, _GAPS),
        )
    frame.index = pd.Index(np.asarray(rows.numbers))
    sheet = sheet_from(frame, layout, Source(path.name, "line", decimal, separator), rows.blank)
    if rows.short and rows.short[0] <= sheet.lines[-1]:
        raise rows.ragged(*rows.short)
    if rows.comments:
        sheet.notes.append(f"Skipped {counted(rows.comments, 'comment line')}.")
    if separator != ONE_COLUMN:
        marks = ", with decimal commas" if decimal == "," else ""
        sheet.notes.insert(0, f"Read {path.name} as values separated by {NAMES[separator]}{marks}.")
    if layout.decimal == "?" and not decimal and separator == ";":
        sheet.notes.append("Took a number like 1.234 or 1,234 to have decimals, not thousands.")
    if not encoding.lower().startswith(("ascii", "utf")):
        sheet.notes.append(f"Took the text's encoding to be {encoding}.")
    return sheet


def split_line(file: str, number: int, line: str, rest: Lines, separator: str) -> list[str]:
    """The cells of the row that starts on this line. A cell in quotes may run on into `rest`."""
    if '"' not in line:
        return line.split() if separator == " " else line.rstrip("\n").split(separator)
    taken = []

    def lines(line: str | None) -> Iterator[str]:
        while line is not None:
            taken.append(" ".join(line.split()) + "\n" if separator == " " else line)
            yield taken[-1]
            line = next(rest, (0, None))[1]

    try:
        cells = next(csv.reader(lines(line), delimiter=separator, skipinitialspace=True))
        if len(taken) > 1:  # a stray quote would swallow the rows below it
            next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise ValueError(
            f'{file}, line {number}: a quote (") opens here and is not closed. Remove or close it.'
        ) from None
    return cells


class _CheckedRows(io.TextIOBase):
    """The file as pandas should see it: rows of data only, all of one width."""

    def __init__(self, file: str, lines: Lines, separator: str, layout: Layout) -> None:
        self.file, self.separator, self.width = file, separator, layout.width
        self.numbers = array("q")  # the line on which each row starts
        self.blank = self.comments = 0
        self.short: tuple[int, int] | None = None  # a line and its width: allowed in a footer only
        self._rows = self._check(islice(lines, layout.first_line - 1, None))

    def read(self, size: int | None = -1) -> str:
        return "".join(islice(self._rows, 1 + 50_000 // self.width))

    def ragged(self, number: int, count: int) -> ValueError:
        fix = "Put text that holds the separator in quotes, or remove the extra value."
        if count < self.width:
            fix = "Complete the line (write NA for a missing value), or delete it."
        return ValueError(
            f"{self.file}, line {number}: it has {counted(count, 'value')}, but the table has "
            f"{counted(self.width, 'column')}. {fix}"
        )

    def _check(self, lines: Lines) -> Iterator[str]:
        separator, width = self.separator, self.width
        nothing = separator + ' \t\n"\xa0\x1a'
        for number, line in lines:
            if not line.strip(nothing) or line.startswith("```"):
                self.blank += 1
                continue
            if separator == " ":
                line = " ".join(line.split()) + "\n"
            pieces = line.split('"')
            unquoted = line if len(pieces) == 1 else "".join(pieces[::2])
            if len(pieces) % 2 and unquoted.count(separator) == width - 1:
                if self.short:
                    raise self.ragged(*self.short)
            elif line[0] == "#" and line.count(separator) != width - 1:
                self.comments += 1
                continue
            else:
                line = self._fit(number, line, lines)
            self.numbers.append(number)
            yield line

    def _fit(self, number: int, line: str, lines: Lines) -> str:
        cells = split_line(self.file, number, line, lines, self.separator)
        if "".join(cells[self.width :]).strip():
            raise self.ragged(*(self.short or (number, filled_width(cells))))
        if len(cells) < self.width:
            self.short = self.short or (number, len(cells))
        cells = (cells + [""] * self.width)[: self.width]
        if '"' in line:
            cells = ['"' + cell.replace('"', '""') + '"' for cell in cells]
        return self.separator.join(cells) + "\n"
