"""Advice for data that holds text or Python objects."""

import ast
import re

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.contents import Text, spells_number
from ..facts.objects import is_a
from ..facts.roles import named_like_labels
from ..facts.scene import Scene
from ..facts.source import Fix
from .writing import one_more_argument, quote, rewrite, tell

_MOST_NAMED_COLUMNS = 4
_MISSING = ("", "?", "-", "NA", "n/a", "N/A", "None")
_SIGNS = "[$€£%]"
_DATE = r"\d+[-/.]\d+[-/.]\d+"
_DIGITS_AND_COMMAS = r"-?[\d.]+,[\d,.]+"  # the comma may mark thousands or decimals


def non_numeric(data: Value, text: Text, scene: Scene) -> Diagnosis:
    place = data.called("the data")
    if text.columns:
        names = ", ".join(map(quote, text.columns[:_MOST_NAMED_COLUMNS]))
        more = " and more" if len(text.columns) > _MOST_NAMED_COLUMNS else ""
        place += f", in column{'s' if len(text.columns) > 1 else ''} {names}{more},"
    found = {"": "text", "None": "`None`"}.get(text.example, f"text such as {quote(text.example)}")
    what = f"{place} holds {found}. A network computes with numbers only."
    return tell("non-numeric", what, *_repair(data, text, scene))


def header_line(text: Text, scene: Scene) -> Diagnosis:
    what = f"the file's first line holds text such as {quote(text.example)}, which is no number."
    advice = "if that line names the columns, skip it. For columns of words, use `load_table`."
    fix = Fix('np.loadtxt(path, delimiter=",", skiprows=1)')
    if (code := scene.call.code) and scene.call.name == "loadtxt" and "skiprows" not in code.text:
        fix = one_more_argument(code, "skiprows=1")
    return tell("non-numeric", what, advice, fix)


def object_array(data: Value) -> Diagnosis:
    what = (
        f"{data.called('the data')} has dtype `object`: Python objects, not plain numbers. "
        "A table that mixes True and False, categories or None with numbers gives such an array."
    )
    return tell("non-numeric", what, "convert it.", rewrite(data, '{}.astype("float32")'))


def _repair(data: Value, text: Text, scene: Scene) -> tuple[str, Fix]:
    example = text.example.strip()
    if text.spells_numbers:
        advice = "these are numbers that were read as text. Convert them."
        return advice, rewrite(data, 'np.array({}).astype("float32")')
    bare = re.sub(_SIGNS, "", example)
    if not data.known or re.fullmatch(_DIGITS_AND_COMMAS, bare):
        advice = "let `load_table` read the file: it finds a header, gaps and columns of words."
        return advice, Fix('from course_utils import load_table\ntable = load_table("my_file.csv")')
    if text.is_header:
        advice = "the first row holds the columns' names. Leave it out."
        return advice, rewrite(data, 'np.array({}[1:]).astype("float32")')
    if example in _MISSING:
        advice = "this marks a gap. Make it NaN, then drop the row or fill it (here with 0)."
        template = '{}.apply(pd.to_numeric, errors="coerce").fillna(0)'
    elif spells_number(bare):
        advice = "take the sign off, and convert what is left."
        template = f'{{}}.replace("{_SIGNS}", "", regex=True)'
    elif " " in example and len(data.shape or ()) == 1 and _is_the_models_input(data, scene):
        advice = "give each word of the sentences a number, and pass those."
        layer = "words = keras.layers.TextVectorization()\nwords.adapt(sentences)"
        return advice, Fix(f"{layer}\nfeatures = words(sentences)")
    elif len(data.shape or ()) == 1 or named_like_labels(data.name):
        fix = rewrite(data, "np.unique({}, return_inverse=True)[1]", "labels")
        return "give each class a number.", fix
    elif re.match(_DATE, example):
        advice = "leave out the columns of text, and build the model for the narrower rows."
        template = '{}.select_dtypes(["number", "bool"])'
    else:
        advice = (
            "give each word a column of its own, holding 0 or 1, and build the model for the wider "
            "rows. Drop a column of names or dates instead."
        )
        template = "pd.get_dummies({})"
    return advice, _rewrite_as_a_table(data, template, scene)


def _is_the_models_input(data: Value, scene: Scene) -> bool:
    return data.value is scene.model_call.argument(0, "x", "inputs").value


def _rewrite_as_a_table(data: Value, template: str, scene: Scene) -> Fix:
    if not is_a(data.value, "DataFrame"):
        template = template.replace("{}", "pd.DataFrame({}).infer_objects()")
    elif data.code:
        match data.code.node:
            case ast.Attribute(table, "values") | ast.Call(ast.Attribute(table, "to_numpy")):
                inner = Value(code=data.code.at(table))
                return rewrite(inner, template + '.astype("float32")')
    goes_on = data is scene.call.owner  # the line calls one of the table's methods next
    return rewrite(data, template if goes_on else template + '.to_numpy("float32")')
