"""Read a whole column as categories, with a word's spellings as one."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from course_utils.tables.cells import MISSING, clean, word_key
from course_utils.tables.sheet import Column
from course_utils.wording import listing


def read_categories(column: Column, notes: list[str]) -> tuple[np.ndarray, list[str]]:
    """Each row's category number (-1 where missing), and the categories' names in order."""
    codes, distinct = pd.factorize(column.cells, use_na_sentinel=False)
    texts = [clean(cell) for cell in distinct]
    uses: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(codes), strict=True):
        if text.casefold() not in MISSING or (text == "NA" and _are_codes(texts)):
            uses[text] += count
    if "NA" in uses:
        notes.append(f"{column.name!r}: took 'NA' as a name like the others, not as missing.")
    spellings = defaultdict(list)
    for text, _ in uses.most_common():
        spellings[word_key(text)].append(text)
    clashes = [group for group in spellings.values() if len(group) > 1]
    name_of = {text: spellings[word_key(text)][0] for text in uses}
    # In an alphabet (a, A, b, B) or in genotypes (AA, Aa, aa), case is the difference.
    if clashes and max(map(len, uses)) <= 2 and (len(clashes) > 2 or len(spellings) == 1):
        name_of = {text: text for text in uses}
        notes.append(f"{column.name!r}: kept {listing(map(repr, clashes[0]))} apart.")
    elif clashes:
        merged = (f"{text!r} as {group[0]!r}" for group in clashes for text in group[1:])
        notes.append(f"{column.name!r}: read {listing(merged)}.")
    names = sorted(set(name_of.values()))
    number_of = {name: number for number, name in enumerate(names)}
    numbers = np.array([number_of[name_of[text]] if text in uses else -1 for text in texts])
    return numbers[codes], names


def _are_codes(texts: list[str]) -> bool:
    """Beside EU and APAC, or DE and FR, NA is a place."""
    others = {text for text in texts if text.casefold() not in MISSING} - {"NO"}
    shaped = all(text.isalpha() and text.isupper() and 2 <= len(text) <= 5 for text in others)
    return shaped and any(len(text) == 2 for text in others)
