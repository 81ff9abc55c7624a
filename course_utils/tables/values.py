"""Read a whole column as numbers or as categories."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from course_utils.tables.cells import (
    CURRENCIES,
    MISSING,
    MISSING_NUMBER,
    clean,
    decimal_mark,
    is_number,
    is_word,
    thousands_mark,
    to_number,
    unit,
    word_key,
)
from course_utils.tables.sheet import Column, Source
from course_utils.wording import listing

TRUTH = {"true": 1.0, "false": 0.0}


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
    if column.cells.dtype.kind in "iuf":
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


def flags_as_numbers(column: Column) -> Column:
    """The column with true as 1 and false as 0."""
    if column.cells.dtype.kind in "iuf":
        return column
    cells = column.cells.astype(object)
    flags = {cell: TRUTH.get(clean(cell).casefold(), cell) for cell in cells.dropna().unique()}
    return column.with_cells(cells.map(flags))


def read_numbers(column: Column, notes: list[str], fix: str = "") -> np.ndarray:
    """The column's numbers, NaN where missing. `fix` is one more way out of a stray word."""
    if column.cells.dtype.kind in "iuf":
        numbers = column.cells.to_numpy()
    else:
        codes, distinct = pd.factorize(column.cells, use_na_sentinel=False)
        numbers = _parse(column, codes, list(distinct), notes, fix)[codes]
    if len(numbers) and numbers.dtype.kind == "f":
        too_large = np.abs(numbers) > np.finfo(np.float32).max
        if too_large.any():
            row = int(too_large.argmax())
            raise ValueError(
                f"{column.place(row)}: {numbers[row]} is too large for a network's float32 numbers "
                "(at most 3.4e38). Rescale the column, or empty the cell if it means 'missing'."
            )
    return numbers


def _parse(
    column: Column, codes: np.ndarray, distinct: list, notes: list[str], fix: str
) -> np.ndarray:
    """A number for each distinct cell. `codes` says which of them each row holds."""

    def fault(code: int, problem: str) -> ValueError:
        return ValueError(f"{column.place(int((codes == code).argmax()))}: {problem}")

    numbers = np.array(
        [cell if isinstance(cell, int | float) else np.nan for cell in distinct], float
    )
    texts = {
        code: text
        for code, cell in enumerate(distinct)
        if not isinstance(cell, int | float)
        and (text := clean(cell)).casefold() not in MISSING_NUMBER
    }
    marks = {code: decimal_mark(text) for code, text in texts.items()}
    decimal = _decimal(column.source, Counter(marks.values()), list(texts.values()))
    for code, text in texts.items():
        if marks[code] == "?" and not decimal:
            raise fault(
                code,
                f"{text!r} could have decimals or thousands, and the file does not "
                "show which. Save the column without thousands separators, with decimal points.",
            )
        number = to_number(text, decimal or ".")
        if number is None and is_number(text):
            raise fault(
                code,
                f"{text!r} is written differently from the other numbers, whose decimal mark is "
                f"{decimal!r}. Write them all one way.",
            )
        if number is None:
            raise fault(
                code,
                f"{text!r} is not a number, in a column of numbers. Correct it, or empty the cell "
                f"if the value is missing{fix}.",
            )
        numbers[code] = number

    units = {code: unit(texts.get(code, "")) for code in np.flatnonzero(abs(numbers) > 0).tolist()}
    signs = Counter(units.values())
    # 5 among dollars is $5, but 5 among percentages could be 5% or 500%.
    if set(signs) <= {"", *CURRENCIES}:
        del signs[""]
    if len(signs) > 1:
        rare = next(code for code, sign in units.items() if sign == signs.most_common()[-1][0])
        raise fault(
            rare,
            f"{clean(distinct[rare])!r} is in another unit than the rest: the column mixes "
            f"{listing(sign or 'plain numbers' for sign in signs)}. Write them all one way.",
        )
    unusual = (code for code, text in texts.items() if units.get(code) or set(text) & set(", '’("))
    grouped = (code for code in texts if marks[code] == "?" and decimal == ",")
    if (example := next(unusual, next(grouped, None))) is not None:
        notes.append(f"{column.name!r}: read {texts[example]!r} as {numbers[example]:.10g}.")
    return numbers


def _decimal(source: Source, marks: Counter, texts: list[str]) -> str:
    """The column's decimal mark, or '' if nothing settles it."""
    own = max((source.decimal or ".") + ".,", key=lambda mark: marks[mark])
    if not marks["?"] or (marks[own] and not source.decimal):
        return own
    if thousands := thousands_mark(texts):
        expected = source.decimal or ("." if source.separator == "," else "")
        return "" if thousands == expected else {".": ",", ",": "."}[thousands]
    if source.decimal or not source.separator:
        return source.decimal
    if not any("," in text for text in texts):
        return "."
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return {",": ".", ";": ","}.get(source.separator, "")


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
