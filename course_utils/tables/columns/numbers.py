"""Read a whole column as numbers, all with one decimal mark and one unit."""

from collections import Counter

import numpy as np
import pandas as pd

from course_utils.tables.cells import (
    CURRENCIES,
    MISSING_NUMBER,
    clean,
    decimal_mark,
    is_number,
    thousands_mark,
    to_number,
    unit,
)
from course_utils.tables.sheet import Column, Source
from course_utils.wording import listing

TRUTH = {"true": 1.0, "false": 0.0}


def flags_as_numbers(column: Column) -> Column:
    """The column with true as 1 and false as 0."""
    if column.is_parsed:
        return column
    cells = column.cells.astype(object)
    flags = {cell: TRUTH.get(clean(cell).casefold(), cell) for cell in cells.dropna().unique()}
    return column.with_cells(cells.map(flags))


def read_numbers(column: Column, notes: list[str], fix: str = "") -> np.ndarray:
    """The column's numbers, NaN where missing. `fix` is one more way out of a stray word."""
    if column.is_parsed:
        numbers = column.cells.to_numpy()
    else:
        codes, distinct = pd.factorize(column.cells, use_na_sentinel=False)
        numbers = _parse(column, codes, list(distinct), notes, fix)[codes]
    if numbers.dtype.kind == "f":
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
