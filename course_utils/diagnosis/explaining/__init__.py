"""Name the cause of an error: gather `facts`, do the `reasoning`, give `advice`."""

from contextlib import suppress

from .diagnosis import Diagnosis
from .facts.messages import message_of, symptoms_in
from .facts.scene import Scene
from .reasoning import diagnose

__all__ = ["Diagnosis", "explain"]


def explain(exception: BaseException | str) -> Diagnosis | None:
    """The cause of an exception, or of an error message pasted as text. None if unsure.

    It only reads: none of your code runs again, and none of your variables change.
    """
    # The student already has one error on the screen; a failure here must not add a second.
    with suppress(Exception):
        return _explain(exception)
    return None


def _explain(exception: BaseException | str) -> Diagnosis | None:
    message = message_of(exception)
    scene = Scene(message, None if isinstance(exception, str) else exception)
    for symptom in symptoms_in(message):
        if diagnosis := diagnose(symptom, scene):
            return diagnosis
    if isinstance(exception, BaseException) and exception.__cause__:
        return _explain(exception.__cause__)
    return None
