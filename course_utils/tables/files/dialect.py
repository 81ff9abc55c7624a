"""How a text file is written: chardet names its encoding, and CleverCSV its separator."""

import re
from pathlib import Path
from typing import Any

import chardet
import clevercsv

from course_utils.tables.cells import is_number, name_key
from course_utils.tables.files.grid import Form
from course_utils.tables.sheet import Doubt

ONE_COLUMN = "\x1f"  # a separator that no file has
MARKS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_JUDGED_BYTES = 16_000_000
# A table has little text to judge by, so the choice is kept to what spreadsheets write.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1251 cp932 cp949 gb18030"
_OPTIONS: dict[str, Any] = {"include_encodings": _ENCODINGS.split(), "max_bytes": _JUDGED_BYTES}
if chardet.__version__.startswith("5."):  # Colab's, which is slower and takes no options
    _JUDGED_BYTES, _OPTIONS = 500_000, {}


def find_encoding(path: Path, notes: list[str]) -> str:
    with path.open("rb") as file:
        guesses = chardet.detect_all(file.read(_JUDGED_BYTES) or b" ", **_OPTIONS)
    guess = max(guesses, key=lambda guess: guess["encoding"] == "utf-8")  # else the likeliest
    if guess["encoding"] is None:
        raise ValueError(f"{path.name} is not text. Save the table as .csv, .xlsx or .npy.")
    encoding = guess["encoding"].replace("ascii", "utf-8")  # which pandas reads on several cores
    if not encoding.lower().startswith("utf"):
        note = f"Guessed that the text is in {encoding}. If letters look wrong, pass the right one"
        such_as = "encoding='cp1252' (Western Europe) or encoding='cp1250' (Central Europe)"
        notes.append(Doubt(f"{note}, such as {such_as}."))
    return encoding


def find_separator(file: str, head: list[str], form: Form, notes: list[str]) -> str:
    """What divides the cells of these first lines; " " stands for any run of spaces and tabs."""
    # Text in quotes may hold anything, so it has no say.
    text = re.sub(r'"(?<![^\s,;|]")(?:[^"]|"")*"', "x", "".join(head))
    lines = [x for x in text.split("\n") if x.strip(" \t,;|") and x[0] not in "#`"]
    if not lines:
        return ","
    sample = lines[:3] + lines[max(3, min(len(lines) // 2, 100)) :][:15]
    # The sniffer is slow on long lines, refuses NUL, and would try ' ~ \ as quotes and escapes.
    text = re.sub(r"['~\\\0]", "", "\n".join(line[:300] + line[300:][-300:] for line in sample))
    dialect = clevercsv.Detector().detect(text, delimiters=list(MARKS))
    even = [m for m in MARKS if {x.count(m) for x in lines} == {lines[0].strip().count(m) or -1}]
    sniffed = dialect and dialect.delimiter
    separator = sniffed or [*even, ONE_COLUMN][0]
    if _is_lined_up(lines, separator):
        separator = " "
    if separator == ONE_COLUMN:
        return separator
    if _is_one_column(lines, separator, form):
        notes.append(f"Read {file} as one column (sep={separator!r} overrules this).")
        return ONE_COLUMN
    note = f"Read {file} as values separated by {MARKS.get(separator, 'spaces')}"
    # Commas also stand in numbers and names, so they are a rival only if the sniffer saw a tie.
    rivals = [mark for mark in even if mark != separator != " " and (mark != "," or not sniffed)]
    if rivals:
        fix = f"{MARKS[rivals[0]]} fit too. For those, pass sep={rivals[0]!r}"
    elif separator == "," and (form.labels_for or "," not in lines[0]) and _fit_commas(lines, form):
        fix = "it may be one column with decimal commas. For that, pass sep=';'"
    else:
        fix = ""
    notes.append(Doubt(f"{note}, but {fix}.") if fix else f"{note} (sep= overrules this).")
    return separator


def _is_lined_up(lines: list[str], separator: str) -> bool:
    """The sniffer knows single characters only, not the runs of spaces that line columns up."""
    lower = lines[min(len(lines) // 2, 100) :]
    widths = [len(line.split()) for line in lower]
    if sum(separator in line for line in lower) <= len(lower) / 2:
        return sum(width > 1 for width in widths) > len(lower) / 2
    if separator == "," and not all(is_number(c) for c in " ".join(lines).split() if "," in c):
        return False
    if separator not in "\t," or max(map(widths.count, widths)) < 0.8 * len(widths):
        return False
    cells = [cell.strip() for cell in lower[0].split(separator)]
    if any(sum(map(is_number, cell.split())) > 1 and not is_number(cell) for cell in cells):
        return True
    data = [line.rstrip() for line in lines if any(map(is_number, line.split()[:3]))]
    uneven = len({line.count(separator) for line in data}) > 1
    return uneven and len({len(line.split()) for line in data}) == 1


def _is_one_column(lines: list[str], separator: str, form: Form) -> bool:
    """Whether values such as 'Iris setosa' or 17,5 only look like two columns."""
    if name_key(lines[0]) in form.names:
        return True
    if separator == " " and form.labels_for:
        return sum(not all(map(is_number, x.split())) for x in lines[1:]) > len(lines) / 4
    has_one_name = form.labels_for and "," not in lines[0] and not is_number(lines[0])
    is_likely = form.expects_commas or has_one_name
    return separator == "," and bool(is_likely) and _fit_commas(lines, form)


def _fit_commas(lines: list[str], form: Form) -> bool:
    """Whether each line could be one number with a decimal comma, and is no one-hot label."""
    is_one_hot = form.labels_for and set(lines[1:]) <= {"0,1", "1,0"}
    return not is_one_hot and all(is_number(line.strip()) for line in lines if "," in line)
