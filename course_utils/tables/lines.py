"""Check that every line is a whole row: pandas would pad a short one in silence."""

import csv
import io
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from course_utils.tables.layout import Layout, filled_width
from course_utils.wording import counted

Lines = Iterator[tuple[int, str]]


def count_even_lines(path: Path, first_line: int, separator: str, width: int) -> int | None:
    """The count of lines from `first_line` on, or None unless they hold `width` cells apiece.

    Cells are counted by the block, for speed. A short line could hide behind a long one in the
    same block, but pandas refuses the long one.
    """
    total = 0
    with path.open("rb") as file:
        for _ in range(first_line - 1):
            file.readline()
        while block := file.read(200_000) + file.readline():
            if not file.peek(1):
                block = block.rstrip(b"\r\n") + b"\n"
            lines = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            if b'"' in block:
                block = b"x".join(block.split(b'"')[::2])
            codes = np.frombuffer(block, np.uint8)
            if separator == " ":
                gap = codes <= ord(" ")
                cells = np.count_nonzero(gap[1:] > gap[:-1])
            else:
                cells = np.count_nonzero(codes == ord(separator)) + lines
            if cells != lines * width:
                return None
            total += lines
    return total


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


def _outside_quotes(line: str) -> str | None:
    """None if a quote is left open."""
    pieces = line.split('"')
    return "".join(pieces[::2]) if len(pieces) % 2 else None


class CheckedRows(io.RawIOBase):
    """The file as pandas should see it: rows of data only, all of one width."""

    def __init__(self, file: str, lines: Lines, separator: str, layout: Layout) -> None:
        self.file, self.separator, self.width = file, separator, layout.width
        self.numbers = array("q")  # the line on which each row starts
        self.blank = self.comments = 0
        self.short: tuple[int, int] | None = None  # a line and its width: allowed in a footer only
        self._rows = self._check(islice(lines, layout.first_line - 1, None))
        self._ready = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._ready = self._ready or "".join(islice(self._rows, 1 + 5000 // self.width)).encode()
        given, self._ready = self._ready[: len(buffer)], self._ready[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)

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
            unquoted = _outside_quotes(line) if '"' in line else line
            if unquoted is not None and unquoted.count(separator) == width - 1:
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
