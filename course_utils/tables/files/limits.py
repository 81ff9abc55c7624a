"""How large a file may be. A larger one is refused before it is parsed."""

from pathlib import Path

MOST_BYTES = 2_000_000_000
MOST_WORKBOOK_BYTES = 50_000_000  # compressed, and far slower to read
MOST_CELLS = 200_000_000
_FIX = (
    "load_table holds everything in memory. Use a part of the file, or read it in pieces as "
    "lesson 12 (12_tf_data_and_beyond) shows."
)


def refuse_too_large(path: Path, is_workbook: bool) -> None:
    size, limit = path.stat().st_size, MOST_WORKBOOK_BYTES if is_workbook else MOST_BYTES
    if size > limit:
        raise ValueError(
            f"{path.name} is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB"
            f"{' for a workbook (save it as .csv)' if is_workbook else ''}. {_FIX}"
        )


def refuse_too_many(file: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(
            f"{file} makes about {cells:,} numbers, and the limit is {MOST_CELLS:,}. {_FIX}"
        )
