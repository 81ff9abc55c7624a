"""Open a file of any kind that is read, and refuse the others at once."""

import os
import re
from pathlib import Path

from course_utils.tables.files.limits import refuse_too_large
from course_utils.tables.files.npy import read_array
from course_utils.tables.files.text import read_text
from course_utils.tables.files.workbook import read_workbook
from course_utils.tables.sheet import Sheet, Source
from course_utils.wording import listing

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
    refuse_too_large(path, is_workbook)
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
        return read_text(path, labels_for)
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
