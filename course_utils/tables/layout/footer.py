"""Where the data ends: totals and remarks below it are not rows."""

import re

import pandas as pd

from course_utils.tables.cells import any_number, clean, is_number

MOST_FOOTERS = 20
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|mean|average)\b", re.IGNORECASE)


def find_end(frame: pd.DataFrame) -> int:
    """How many of the frame's rows are data."""
    end = len(frame)
    while end > 1 and len(frame) - end < MOST_FOOTERS and _is_footer(frame, end - 1):
        end -= 1
    return end


def _is_footer(frame: pd.DataFrame, place: int) -> bool:
    row = {at: text for at, cell in enumerate(frame.iloc[place]) if (text := clean(cell))}
    if not row or frame.shape[1] == 1:
        return False
    at, first = next(iter(row.items()))
    remark = len(row) == 1 and at == 0 and " " in first and not is_number(first.split()[0])
    if remark or _SUMMARY.fullmatch(first.rstrip(":")):
        return not frame.iloc[:place, at].isin([frame.iat[place, at]]).any()
    # Totals without the word: every number in the row is the sum of its column.
    totals = {at: number for at, text in row.items() if (number := any_number(text)) is not None}
    if place < 5 or sum(map(bool, totals.values())) < 2:
        return False
    columns = ((frame.iloc[:place, at], total) for at, total in totals.items())
    return all(
        cells.dtype.kind in "iuf"
        and abs(cells.sum() - total) <= 1e-6 * abs(total)
        and (total == 0 or cells.ne(0).sum() > 2)
        for cells, total in columns
    )
