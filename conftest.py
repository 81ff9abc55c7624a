"""Settings shared by the tests and the notebooks' validation."""

from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("course", derandomize=True, database=None, deadline=None)
settings.load_profile("course")


def pytest_configure(config):
    # Set here, by its full path, so that pytest can be run from any folder.
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")


@pytest.fixture
def ax():
    """Axes on a figure that opens no window."""
    from matplotlib.figure import Figure

    return Figure().subplots()
