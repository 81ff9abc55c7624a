"""Open a file of any kind that is read, and refuse the others at once."""

import os
import re
from pathlib import Path

from course_utils.tables.binary_files import column_from_row, read_array, read_workbook
from course_utils.tables.cells import is_number
from course_utils.tables.lines import split_line
from course_utils.tables.separator import ONE_COLUMN, find_separator
from course_utils.tables.sheet import TOO_LARGE, Sheet, Source
from course_utils.tables.text_file import find_encoding, first_lines, read_text
from course_utils.wording import listing

MOST_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 50_000_000  # compressed, and far slower to read

_RESAVE = "Save the table as .csv, .xlsx or .npy."
_NOT_READ = {
    ".pkl .pickle .joblib .pt": f"is a pickle, which is never opened: it can run code. {_RESAVE}",
    ".npz": "holds several arrays. Open it with np.load, and pass two of them to split.",
    ".gz .bz2 .xz .7z .tar .zip": "is an archive. Unpack it first.",
    ".xls .ods .numbers .json .jsonl .parquet .feather .h5 .mat .html .xml .pdf .docx": (
        f"is of a kind that load_table does not read. {_RESAVE}"
    ),
}


def read_sheet(path: str | os.PathLike, labels_for: Source | None = None) -> Sheet:
    """The cells of a file. `labels_for` is the features' source, if this is their label file."""
    path = _existing(path)
    with path.open("rb") as file:
        start = file.read(200)
    is_workbook = start.startswith(b"PK\x03\x04")
    size, limit = path.stat().st_size, MOST_WORKBOOK_BYTES if is_workbook else MOST_BYTES
    if size > limit:
        raise ValueError(
            f"{path.name} is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB"
            f"{' for a workbook (save it as .csv)' if is_workbook else ''}. {TOO_LARGE}"
        )
    for suffixes, message in _NOT_READ.items():
        if path.suffix.lower() in suffixes.split():
            raise ValueError(f"{path.name} {message}")
    if re.match(rb"\s*<(!doctype|html)", start, re.IGNORECASE):
        raise ValueError(f"{path.name} is a web page, not a table. Download the raw file.")
    if re.match(rb"\x80[\x02-\x05]", start):
        raise ValueError(f"{path.name} is a pickle, which is never opened. {_RESAVE}")
    if is_workbook:
        return read_workbook(path, is_labels=labels_for is not None)
    if start.startswith(b"\x93NUMPY"):
        return read_array(path)
    try:
        return _read_text(path, labels_for)
    except UnicodeError:
        raise ValueError(
            f"{path.name} is in a mix of text encodings, or an unusual one. Save it as UTF-8."
        ) from None


def _existing(given: str | os.PathLike) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise TypeError(
            f"load_table takes a file's path, not a {type(given).__name__}. Arrays can go straight "
            "to split; save a DataFrame first, with .to_csv(path, index=False)."
        )
    if "://" in str(given):
        raise ValueError(f"{given} is a web address. Download the file, and pass its path.")
    path = Path(given).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Pass the path of a file in it.")
    if not path.is_file():
        folder = path.parent if os.path.isdir(path.parent) else Path()
        names = sorted(item.name for item in folder.iterdir() if not item.name.startswith("."))
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. The folder {folder.resolve()} holds: "
            f"{listing(names) or 'nothing'}. Check the name, or give the full path."
        )
    return path


def _read_text(path: Path, labels_for: Source | None) -> Sheet:
    encoding = find_encoding(path)
    lines = first_lines(path, encoding)
    separator = find_separator(lines)
    if labels_for is None:
        return read_text(path, encoding, separator)
    decimal = labels_for.decimal if separator != "," or labels_for.separator == "," else ""
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) == 1 and separator != ONE_COLUMN:
        row = split_line(path.name, 1, filled[0], iter([]), separator)
        return column_from_row(path.name, row, decimal)
    if _is_one_column(filled, separator, labels_for):
        separator, decimal = ONE_COLUMN, labels_for.decimal
    return read_text(path, encoding, separator, decimal)


def _is_one_column(lines: list[str], separator: str, features: Source) -> bool:
    """Whether labels such as 'Iris setosa' or 17,5 only look like two columns."""
    if separator == " ":
        words = [line for line in lines[1:] if not all(map(is_number, line.split()))]
        return len(words) > len(lines) / 4 and not any('"' in line for line in words)
    if separator == "," and features.decimal == "," and features.separator != ",":
        one_hot = set(lines) <= {"0,1", "1,0"}
        return not one_hot and all(is_number(line) for line in lines if "," in line)
    return False
