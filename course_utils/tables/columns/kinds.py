"""Judge from a sample of its cells whether a column is meant as numbers."""

from collections import Counter

import numpy as np

from course_utils.tables.cells import MISSING, clean, is_number, is_word
from course_utils.tables.sheet import Column


def sample_texts(column: Column, size: int = 2000) -> list[str]:
    """The filled cells as text: all, or about `size` from all over the column."""
    cells = column.cells.to_numpy()
    if len(cells) > size:
        some = cells[np.sort(np.random.default_rng(0).choice(len(cells), size, replace=False))]
        if len(texts := _filled(some)) > size / 10:
            return texts
    return _filled(cells)


def _filled(cells: np.ndarray) -> list[str]:
    return [text for text in map(clean, cells) if text.casefold() not in MISSING]


def holds_numbers(column: Column) -> bool:
    """Whether the column is meant as numbers, though it may have a stray word in it."""
    if column.is_parsed:
        return True
    texts = sample_texts(column)
    words = Counter(filter(is_word, texts))
    if not words:
        return set(texts) != {"None"}
    numbers = list(filter(is_number, texts))
    if len(numbers) < words.total():
        return len(words) <= 3 and len(set(numbers)) > 10  # readings, most of them '<0.1'
    codes = len(words) >= 10 and words.total() > len(texts) / 5  # tickets: 113803, PC 17599
    grades = len(set(texts)) <= 10 and min(words.values()) >= max(5, len(texts) / 20)  # 1, 2, 3+
    return not (codes or grades)
