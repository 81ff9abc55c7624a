import numpy as np
import pytest


@pytest.fixture
def blobs():
    """210 rows of 4 features, in three classes that are easy to tell apart."""
    rng = np.random.default_rng(0)
    labels = np.arange(210) % 3
    return (rng.normal(size=(210, 4)) + 4 * np.eye(4)[labels]).astype("float32"), labels


@pytest.fixture
def line():
    """210 rows whose label is a linear function of their 4 features."""
    features = np.random.default_rng(0).normal(size=(210, 4)).astype("float32")
    return features, features @ np.float32([1, -2, 0.5, 0]) + 1


@pytest.fixture(params=[0, 10**9], ids=["XLA", "plain graph"])
def either_way(request, monkeypatch):
    """Run the test both as a long job runs and as a short one does."""
    monkeypatch.setattr("course_utils.training.steps.STEPS_WORTH_COMPILING", request.param)


@pytest.fixture
def loops(monkeypatch):
    """The `Steps` that each call of `train` makes."""
    from course_utils.training.steps import Steps

    made = []

    def make(*arguments):
        made.append(Steps(*arguments))
        return made[-1]

    monkeypatch.setattr("course_utils.training.loop.Steps", make)
    return made
