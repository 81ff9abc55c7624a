"""Settings for validating the notebooks. This file needs nothing beyond nbval."""

from pathlib import Path


def pytest_configure(config):
    # Set here, by its full path, so that pytest can be run from any folder.
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")
