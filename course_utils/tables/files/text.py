"""Read a text table: judge its form by its first lines, then have all of it parsed."""

from itertools import islice
from pathlib import Path

from course_utils.tables.cells import clean, is_number
from course_utils.tables.files.encoding import find_encoding
from course_utils.tables.files.limits import refuse_too_many
from course_utils.tables.files.lines import split_line
from course_utils.tables.files.parsing import read_even_file, read_line_by_line
from course_utils.tables.files.separator import NAMES, ONE_COLUMN, find_separator
from course_utils.tables.layout.header import SAMPLE_ROWS, find_layout
from course_utils.tables.sheet import Sheet, Source, column_from_row


def read_text(path: Path, labels_for: Source | None) -> Sheet:
    """`labels_for` is the features' source, if this is their label file."""
    encoding = find_encoding(path)
    with path.open(encoding=encoding) as file:
        head = [*islice(file, 20), *file.readlines(200_000)[:SAMPLE_ROWS]]
    separator, decimal = find_separator(head), ""
    if labels_for is not None:  # labels alone show little, so they follow the features' ways
        decimal = labels_for.decimal if separator != "," or labels_for.separator == "," else ""
        filled = [line.strip() for line in head if line.strip()]
        if len(filled) == 1 and separator != ONE_COLUMN:
            row = split_line(path.name, 1, filled[0], iter([]), separator)
            return column_from_row(path.name, row, decimal)
        if _is_one_column(filled, separator, labels_for):
            separator, decimal = ONE_COLUMN, labels_for.decimal
    return _read_table(path, encoding, head, separator, decimal)


def _read_table(path: Path, encoding: str, head: list[str], separator: str, decimal: str) -> Sheet:
    """`decimal` is the mark to assume if the file's own numbers prove none."""
    sample = _sample(path, encoding, separator, len(head))
    layout = find_layout(path.name, sample, spaced=separator == " ")
    refuse_too_many(path.name, path.stat().st_size * len(head) // len("".join(head)) * layout.width)
    decimal = layout.decimal.strip("?") or decimal
    source = Source(path.name, "line", decimal, separator)
    width = len(sample[layout.first_line])  # with any separators that end the line
    padded = any(f"{separator} " in line for line in head)
    sheet = read_even_file(path, encoding, source, layout, width, padded)
    if sheet is None:
        sheet = read_line_by_line(path, encoding, source, layout)
    if separator != ONE_COLUMN:
        marks = ", with decimal commas" if decimal == "," else ""
        sheet.notes.insert(0, f"Read {path.name} as values separated by {NAMES[separator]}{marks}.")
    if layout.decimal == "?" and not decimal and separator == ";":
        sheet.notes.append("Read numbers like 1.234 or 1,234 as decimals; they could be thousands.")
    if not encoding.lower().startswith("utf"):
        sheet.notes.append(f"Took the text's encoding to be {encoding}.")
    return sheet


def _sample(path: Path, encoding: str, separator: str, last_line: int) -> dict[int, list[str]]:
    """The cells of the first rows that are not blank, by line number."""
    sample = {}
    with path.open(encoding=encoding) as file:
        lines = enumerate(file, 1)
        for number, line in lines:
            if any(row := list(map(clean, split_line(path.name, number, line, lines, separator)))):
                sample[number] = row
            if number >= last_line and len(sample) >= 20:
                break
    return sample


def _is_one_column(lines: list[str], separator: str, features: Source) -> bool:
    """Whether labels such as 'Iris setosa' or 17,5 only look like two columns."""
    if separator == " ":
        words = [line for line in lines[1:] if not all(map(is_number, line.split()))]
        return len(words) > len(lines) / 4 and not any('"' in line for line in words)
    if separator == "," and features.decimal == "," and features.separator != ",":
        one_hot = set(lines) <= {"0,1", "1,0"}
        return not one_hot and all(is_number(line) for line in lines if "," in line)
    return False
