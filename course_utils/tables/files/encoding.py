"""Which encoding a text file has, as chardet judges it."""

from itertools import chain
from pathlib import Path

import chardet

# A table has little text to judge by, so the choice is kept to what spreadsheets write.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS = ["cp1252", "cp1251", "cp932", "cp949", "gb18030"]
_BLOCK = 65_536


def find_encoding(path: Path) -> str:
    guess = chardet.detect(_sample(path), include_encodings=_UNICODE + _WINDOWS, max_bytes=100_000)
    if guess["encoding"] is None:
        raise ValueError(f"{path.name} is not text. Save the table as .csv, .xlsx or .npy.")
    return guess["encoding"].replace("ascii", "utf-8")  # which pandas reads on several cores


def _sample(path: Path) -> bytes:
    """Plain ASCII fits every encoding, so the sample starts at the first block that has more."""
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK), b"")
        first = next(blocks, b"")
        telling = next((block for block in chain([first], blocks) if not block.isascii()), first)
        return telling + next(blocks, b"")
