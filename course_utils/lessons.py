"""Where the course's own lessons and their data are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the lessons inside the package; a checkout keeps them beside it.
FOLDER = (
    _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
)


def lesson_paths() -> list[Path]:
    """Every lesson, in teaching order."""
    return sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
