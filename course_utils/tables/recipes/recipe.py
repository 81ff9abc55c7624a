"""Every column's rule, learnt once and applied to training, test and new rows alike."""

import math
import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from course_utils.batching.checks import one_hot_rows
from course_utils.tables.cells import clean, name_key
from course_utils.tables.files.grid import Form, refuse_past_limit
from course_utils.tables.layout.finding import find_table
from course_utils.tables.recipes.new_rows import match_columns, sheet_of_rows
from course_utils.tables.recipes.rule import FEATURE_KINDS, GAP, KINDS, UNSEEN, Rule
from course_utils.tables.sheet import Column, Doubt, Sheet
from course_utils.wording import counted, listing

VERSION = 1
ROWS_IN_CACHE = 2000


@dataclass
class Recipe:
    """How a table's columns become features and labels, as plain data."""

    columns: list[Rule]  # one for each column of the training file, in its order
    labels: list[Rule]  # for the label column, or for each column of a label file
    class_names: list[str] | None
    has_header: bool = True
    transpose: bool = False
    typed_decimal: str = "."  # settles "1,250" in rows typed by hand; a file shows its own mark

    @property
    def features(self) -> list[Rule]:
        return [rule for rule in self.columns if rule.kind in FEATURE_KINDS]

    @property
    def feature_names(self) -> list[str]:
        return [name for rule in self.features for name in rule.names]

    @property
    def label_names(self) -> list[str]:
        return [rule.column for rule in self.labels]

    def apply(self, columns: dict[str, Column], rows: int, notes: list[str]) -> np.ndarray:
        """The features of these columns. Every row, from wherever, comes through here."""
        refuse_past_limit("The table", rows * len(self.feature_names), "cells")
        parts = [np.atleast_2d(rule.apply(columns[rule.column], notes)) for rule in self.features]
        pairs = zip(self.features, parts, strict=True)
        gaps = {rule.column: np.count_nonzero(np.isnan(part[0])) for rule, part in pairs}
        if total := int(sum(gaps.values())):
            where = listing((f"{name} ({n:,})" for name, n in gaps.items() if n), most=6)
            missing = counted(total, "missing value")
            notes.append(f"Kept {missing} as NaN, for prepare or standardize to fill: {where}.")
        return _as_rows(parts) if parts else np.empty((rows, 0), np.float32)

    def apply_to_labels(self, columns: list[Column]) -> tuple[np.ndarray, np.ndarray]:
        """The labels, and which rows have one."""
        first, pairs = columns[0], zip(self.labels, columns, strict=True)
        if self.labels[0].kind == "categories":
            codes = self.labels[0].codes(first, [])
            if UNSEEN in codes:
                row, names = (codes == UNSEEN).argmax(), listing(self.labels[0].categories)
                problem = f"is none of the training file's classes ({names}). Correct or delete it."
                raise first.fault(row, f"{clean(first.cells[row])!r} {problem}")
            return codes, codes != GAP
        numbers = np.column_stack([rule.apply(column, []) for rule, column in pairs])
        present = ~np.isnan(numbers).any(axis=1)
        if self.class_names is None:
            return (numbers if len(columns) > 1 else numbers[:, 0]).astype(np.float32), present
        if len(columns) == 1:
            return (numbers[:, 0] == 1).astype(np.int64), present
        if (broken := present & ~one_hot_rows(numbers)).any():
            problem = f"a one-hot row has one 1 and otherwise 0, not {numbers[broken][0]}"
            fix = "Correct it, or pass task='regression' to predict each column as a number."
            raise first.source.fault(first.lines[broken][0], f"{problem}. {fix}")
        return numbers.argmax(axis=1).astype(np.int64), present

    def open(self, path: str | os.PathLike, form: Form) -> Sheet:
        """The table in another file, which is expected to have these columns."""
        rules = self.columns + self.labels
        as_text: list[Any] = [rule.column for rule in rules if rule.categories]
        names = frozenset(name_key(rule.column) for rule in self.columns if self.has_header)
        if not self.has_header:
            as_text = [*range(min(len(self.columns), 100))] if as_text else []
            if form.header is None and all(rule.kind != "number" for rule in self.columns):
                form = replace(form, header=False)  # a few rows of words cannot show it
        commas = len(self.features) == 1 and (form.decimal or self.typed_decimal) == ","
        form = replace(form, as_text=as_text, is_more=True, names=names, expects_commas=commas)
        return find_table(path, form)

    def encode(self, rows: Any, _depth: int = 2) -> np.ndarray:
        """The features of new rows, or of every row of a file. Doubts are raised as warnings."""
        if isinstance(rows, str | os.PathLike):
            sheet = self.open(rows, Form(transpose=self.transpose))
        else:
            sheet = sheet_of_rows(rows, self.columns, self.typed_decimal)
        features = self.apply(match_columns(sheet, self.columns), len(sheet), sheet.notes)
        for note in sheet.notes:
            if isinstance(note, Doubt):
                warnings.warn(str(note), stacklevel=_depth)
        return features

    def to_dict(self) -> dict[str, Any]:
        """The recipe as data for JSON."""
        return {"version": VERSION} | asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Recipe":
        """The recipe that `to_dict` gave. Damaged data is a ValueError, KeyError or TypeError."""
        fields = {**data}
        if (version := fields.pop("version")) != VERSION:
            raise ValueError(f"This recipe has version {version!r}. Update next-batch to read it.")
        for part in ("columns", "labels"):
            fields[part] = [Rule(**rule) for rule in fields[part]]
        recipe = cls(**fields)
        rules, classes = recipe.columns + recipe.labels, recipe.class_names
        lists = [[] if classes is None else classes]
        for rule in rules:
            lists += [rule.missing, rule.categories, [rule.column, rule.unit, rule.tick]]
        if not (
            recipe.labels
            and recipe.typed_decimal in (".", ",")
            and all(type(texts) is list and all(type(t) is str for t in texts) for texts in lists)
            and all(rule.kind in KINDS and math.isfinite(rule.high - rule.low) for rule in rules)
        ):
            raise ValueError("This recipe is damaged: one of its values is of the wrong kind.")
        return recipe


def _as_rows(parts: list[np.ndarray]) -> np.ndarray:
    """`np.concatenate(parts).T` as float32. In small blocks and on all cores, it is far faster."""
    features = np.empty((parts[0].shape[1], sum(map(len, parts))), np.float32)

    def fill(start: int) -> None:
        block = slice(start, start + ROWS_IN_CACHE)
        features[block] = np.concatenate([part[:, block] for part in parts], dtype="f4").T

    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, range(0, len(features), ROWS_IN_CACHE)))
    return features
