"""Find an exercise by its name, such as "04-own-batcher"."""

from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec

from course_utils.exercises.checking import Exercise


def exercises_of(lesson: str) -> dict[str, Exercise]:
    """The exercises of one lesson, such as "04", by name."""
    module = f"{__package__}.lesson{lesson}"
    if not lesson.isdigit() or find_spec(module) is None:
        return {}
    return {each.name: each for each in import_module(module).EXERCISES}


def exercise(name: str) -> Exercise:
    """Return the named exercise, which has `check(answer)`, `hint()` and `solution()`."""
    known = exercises_of(str(name)[:2])
    if name in known:
        return known[name]
    close = get_close_matches(str(name), known, n=1, cutoff=0)
    advice = (
        f"Did you mean {close[0]!r}?"
        if close
        else "A name starts with its lesson's number, as in '04-own-batcher'."
    )
    raise ValueError(f"There is no exercise named {name!r}. {advice}")
