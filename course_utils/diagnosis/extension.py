"""`%load_ext course_utils`: show the diagnosis under each traceback, which stays as it is."""

from typing import Any

from IPython.display import display

from course_utils.diagnosis.explaining import explain

_EVENT = "post_run_cell"


def load(shell: Any) -> None:
    if _show_diagnosis not in shell.events.callbacks[_EVENT]:
        shell.events.register(_EVENT, _show_diagnosis)


def unload(shell: Any) -> None:
    if _show_diagnosis in shell.events.callbacks[_EVENT]:
        shell.events.unregister(_EVENT, _show_diagnosis)


def _show_diagnosis(result: Any) -> None:
    error = result.error_in_exec if result else None
    if error is not None and (diagnosis := explain(error)):
        display(diagnosis)
