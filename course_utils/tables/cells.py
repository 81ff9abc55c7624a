"""What one cell holds: nothing, a number, a date or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

import pandas as pd

MISSING = {"", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", r"\n"}
# Among words these can be real answers ("None", or the minus of +/-).
MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00\x1a\u200b\u200e\u200f\ufeff]")
CURRENCIES = "$€£¥₹"
_MEASURES = "[mck]m|[mk]g|ml|ms|min|lbs?|°[CF]?|USD|EUR|GBP|(?<= )[mgslh]"
_UNIT = re.compile(rf"^([-+(]?)([{CURRENCIES}]) ?| ?([%{CURRENCIES}]|{_MEASURES})(?=\)?$)")
_LOOKALIKES = str.maketrans("−–－．，", "---.,")
_PLAIN = re.compile(r"-?\d+(\.\d*)?(e[-+]\d+)?")
_DIGITS = {
    decimal: re.compile(
        rf"[-+]?((?=[{decimal}]?\d)\d*([{decimal}]\d*)?(e[-+]?\d+)?"
        rf"|([1-9]\d{{0,2}}([{group} '’]\d{{3}})+{indian})([{decimal}]\d*)?"
        r"|inf(inity)?)",
        re.IGNORECASE,
    )
    for decimal, group, indian in [(".", ",", r"|[1-9]\d?(,\d\d)+,\d{3}"), (",", ".", "")]
}
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\2\d\d(\d\d)?|\d\d?:\d\d)([ T:].*)?"
)


def clean(cell: Any) -> str:
    """The cell as text, without stray spaces or invisible characters."""
    if not isinstance(cell, str):
        return "" if pd.isna(cell) else str(cell).removesuffix(".0")
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", cell)).split())


def word_key(text: str) -> str:
    """The same for two spellings of one word, such as 'Male' and 'male.'."""
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "").rstrip(".")


def name_key(name: str) -> str:
    """The same for two spellings of one column name, such as 'Body Mass' and 'body_mass'."""
    return word_key(clean(name)).replace("_", "")


def unit(text: str) -> str:
    """The percent sign, currency or measure on a number, or ''."""
    found = _UNIT.search(text)
    return (found[2] or found[3]) if found else ""


def to_number(text: str, decimal: str) -> float | None:
    """The number that `text` spells with this decimal mark, or None. 12% is 0.12."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    bare = _UNIT.sub(r"\1", text.removeprefix("'").translate(_LOOKALIKES), count=1)
    if bare.startswith("(") and bare.endswith(")"):  # two accountants' minuses: (5) and 5-
        bare = "-" + bare[1:-1]
    elif bare.endswith("-"):
        bare = "-" + bare[:-1]
    if not _DIGITS[decimal].fullmatch(bare):
        return None
    number = float(re.sub(rf"[^-+\w{decimal}]", "", bare).replace(",", "."))
    return number / 100 if "%" in text else number


def any_number(text: str) -> float | None:
    """The number that `text` spells with either decimal mark, or None."""
    number = to_number(text, ".")
    return to_number(text, ",") if number is None and "," in text else number


def is_number(text: str) -> bool:
    return any_number(text) is not None


def is_word(text: str) -> bool:
    return text.casefold() not in MISSING_NUMBER and not is_number(text)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def decimal_mark(text: str) -> str:
    """The mark that `text` proves: '.' for 1.5, ',' for 1,5, '?' for 1,500, and '' for 15."""
    if "." not in text and "," not in text:
        return ""
    marks = [mark for mark in ".," if to_number(text, mark) is not None]
    return "?" if len(marks) == 2 else "".join(marks)


def thousands_mark(texts: Iterable[str]) -> str:
    """The mark in a column like 913, 5.345, 1.200, where only thousands explain the lengths."""
    texts = list(texts)
    if not any(len(text) == 3 and text.isdigit() for text in texts):
        return ""
    marked = [text for text in texts if decimal_mark(text)]
    if len(marked) > 2 and all(decimal_mark(text) == "?" for text in marked):
        return "." if "." in marked[0] else ","
    return ""


def proven_decimal(texts: Iterable[str]) -> str:
    """The decimal mark that most cells prove; '?' if they could mean either, '' if none has one."""
    marks = Counter(islice(filter(None, map(decimal_mark, texts)), 2000))
    decimal = max(".,", key=lambda mark: marks[mark])
    return decimal if marks[decimal] else "?" if marks["?"] else ""
