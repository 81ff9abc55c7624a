import pytest
from hypothesis import settings
from matplotlib.figure import Figure

settings.register_profile("course", derandomize=True, database=None, deadline=None)
settings.load_profile("course")


@pytest.fixture
def ax():
    """Axes on a figure that opens no window."""
    return Figure().subplots()
