import pytest

from course_utils import load_table


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, exactly as given."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def load(save):
    return lambda content, **options: load_table(save(content), **options)
