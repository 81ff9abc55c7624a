"""What divides the cells of a text file."""

import re
from collections import Counter

import clevercsv

from course_utils.tables.cells import is_number
from course_utils.tables.layout import lower_part

ONE_COLUMN = "\x1f"  # a separator that no file has
NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def find_separator(lines: list[str]) -> str:
    """The separator of these lines; " " stands for any run of spaces and tabs."""
    # Text in quotes may hold anything, so it has no say.
    lines = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', '"x"', "".join(lines)).splitlines()
    lines = [line for line in lines if line.strip(" \t,;|") and not line.startswith(("#", "```"))]
    if not lines:
        return ","
    lower = lower_part(lines)
    offered = [mark for mark in "\t;|," if sum(mark in line for line in lower) > len(lower) / 2]
    if not offered:
        spaced = sum(len(line.split()) > 1 for line in lower) > len(lower) / 2
        # A damaged row or two should get a message about those rows.
        offered = [mark for mark in "\t;|," if mark in lines[0] and mark in "".join(lower)]
        return " " if spaced else next(iter(offered), ONE_COLUMN)
    sample = "\n".join(line[:10_000] for line in lower[: max(3, 20_000 // len(lower[0]))][:30])
    dialect = clevercsv.Detector().detect(sample, delimiters=offered)
    separator = (dialect.delimiter if dialect else "") or offered[0]
    if separator == "," and len(offered) > 1 and _width_is_steady(lines, offered[0]):
        separator = offered[0] if _commas_are_decimal(lower, offered[0]) else ","
    return " " if _spaces_fit_better(lines, separator) else separator


def _width_is_steady(lines: list[str], separator: str | None) -> bool:
    widths = Counter(len(line.split(separator)) for line in lower_part(lines))
    return max(widths.values()) >= 0.8 * widths.total()


def _commas_are_decimal(lines: list[str], separator: str | None) -> bool:
    cells = (cell.strip() for line in lines for cell in line.split(separator))
    return all(is_number(cell) for cell in cells if "," in cell)


def _spaces_fit_better(lines: list[str], separator: str) -> bool:
    """The sniffer knows single characters only, not the runs that line columns up."""
    lower = lower_part(lines)
    if separator not in "\t," or not _width_is_steady(lines, None):
        return False
    if separator == "," and not _commas_are_decimal(lines, None):
        return False
    for cell in lower[0].split(separator):
        if sum(map(is_number, cell.split())) > 1 and not is_number(cell.strip()):
            return True
    data = [line.rstrip() for line in lines if any(map(is_number, line.split()[:3]))]
    uneven = len({line.count(separator) for line in data}) > 1
    return uneven and len({len(line.split()) for line in data}) == 1
