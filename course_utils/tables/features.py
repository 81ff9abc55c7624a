"""Decide what each column becomes: one feature, several one-hot features, or nothing."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from course_utils.tables.cells import is_date, word_key
from course_utils.tables.columns.categories import read_categories
from course_utils.tables.columns.ids import is_running_number, names_the_rows
from course_utils.tables.columns.kinds import holds_numbers, sample_texts
from course_utils.tables.columns.numbers import TRUTH, flags_as_numbers, read_numbers
from course_utils.tables.sheet import Column, Sheet, Source
from course_utils.wording import counted, listing

MOST_CATEGORIES = 50
_BLOCK = 8192


@dataclass
class Feature:
    """How one column of the file is encoded, so that new rows can be encoded the same way."""

    column: str
    source: Source
    categories: list[str] | None = None
    is_flag: bool = False

    @property
    def names(self) -> list[str]:
        if self.categories is None:
            return [self.column]
        return [f"{self.column}={category}" for category in self.categories]


def read_features(
    sheet: Sheet, label_at: int | None, dropped: set[int], rows: np.ndarray
) -> tuple[list[Feature], list[np.ndarray]]:
    """The encoding and values of each column that is kept, in the `rows` that have a label."""
    notes, kept, running, all_rows = sheet.notes, [], [], rows.all()
    for position, column in enumerate(sheet.columns):
        if position == label_at:
            continue
        if reason := "as drop asks" if position in dropped else names_the_rows(column, position):
            notes.append(f"Left out {column.name!r}: {reason}.")
        elif read := _read_feature(
            column if all_rows else column.with_cells(column.cells[rows]), notes
        ):
            kept.append(read)
            if is_running_number(column):
                running.append(column.name)
    if not kept:
        raise ValueError(
            f"{sheet.source.file} has no column left to learn from. "
            f"{' '.join(note for note in notes if note.startswith('Left out'))} "
            "Add a column of numbers or of a few categories, or check labels= and drop=."
        )
    # In a table of x and y alone, a count is the x that its owner means.
    if len(running) < len(kept):
        notes.extend(f"Left out {name!r}: a running number." for name in running)
        kept = [(feature, values) for feature, values in kept if feature.column not in running]
    return [feature for feature, _ in kept], [values for _, values in kept]


def _read_feature(column: Column, notes: list[str]) -> tuple[Feature, np.ndarray] | None:
    """The column's encoding and values, or None if it is left out. `notes` gets the reason."""
    name = column.name
    if holds_numbers(column):
        numbers = read_numbers(column, notes, f", or leave the column out with drop=[{name!r}]")
        if not np.isnan(numbers).all():
            return Feature(name, column.source), numbers
        notes.append(f"Left out {name!r}: it is empty.")
        return None
    texts = sample_texts(column)
    if sum(map(is_date, texts)) > len(texts) / 2:
        notes.append(f"Left out {name!r}: dates or times, such as {texts[0]!r}.")
        return None
    if {text.casefold() for text in texts} <= TRUTH.keys():
        notes.append(f"{name!r}: read true as 1 and false as 0.")
        numbers = read_numbers(flags_as_numbers(column), notes)
        return Feature(name, column.source, is_flag=True), numbers
    if len(set(map(word_key, texts))) <= MOST_CATEGORIES:
        codes, categories = read_categories(column, notes)
        count, filled = len(categories), (codes >= 0).sum()
        if count <= MOST_CATEGORIES and (count <= filled / 2 or count < min(filled, 6)):
            which = f"{counted(count, 'one-hot column')} ({listing(categories)})"
            notes.append(f"Turned {name!r} into {which}.")
            return Feature(name, column.source, categories), codes
    notes.append(f"Left out {name!r}: text with too many different values, such as {texts[0]!r}.")
    return None


def note_gaps(features: list[Feature], values: list[np.ndarray], notes: list[str]) -> None:
    gaps = {
        feature.column: int((column == -1 if feature.categories else np.isnan(column)).sum())
        for feature, column in zip(features, values, strict=True)
    }
    if total := sum(gaps.values()):
        where = listing((f"{name} ({count:,})" for name, count in gaps.items() if count), most=6)
        notes.append(
            f"Kept {counted(total, 'missing value')} as NaN, for standardize to fill: {where}."
        )


def assemble(features: list[Feature], values: list[np.ndarray]) -> np.ndarray:
    """Lay the columns side by side as float32."""
    edges = np.cumsum([0] + [len(feature.names) for feature in features])
    result = np.empty((len(values[0]), edges[-1]), np.float32)

    def fill(start: int) -> None:
        # A block of rows stays in the processor's cache while each column is written into it.
        rows = slice(start, start + _BLOCK)
        for feature, column, left, right in zip(features, values, edges, edges[1:], strict=False):
            block = column[rows, None]
            if feature.categories is not None:
                block = np.where(block == -1, np.nan, block == np.arange(right - left))
            result[rows, left:right] = block

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(0, len(result), _BLOCK)))
    return result
