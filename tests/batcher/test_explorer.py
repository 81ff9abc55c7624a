from itertools import chain

import ipywidgets as widgets
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure

from course_utils import batch_explorer
from course_utils.exercises.explorer import draw_epochs, served_batches

SIZES = {"wrap": [4] * 8, "short": [4, 4, 2] * 3, "drop": [4] * 6}


def parts(explorer):
    *lines, image = explorer.children
    return {each.description: each for line in lines for each in line.children}, image


@pytest.mark.parametrize("shuffle", [True, False])
@pytest.mark.parametrize("remainder", SIZES)
def test_the_batches_are_three_epochs_of_the_policy(remainder, shuffle):
    batches = served_batches(10, 4, shuffle, remainder)
    assert list(map(len, batches)) == SIZES[remainder]
    per_epoch, served = 8 if remainder == "drop" else 10, list(chain(*batches))
    epochs = [tuple(served[i * per_epoch : (i + 1) * per_epoch]) for i in range(3)]
    assert all(len(set(epoch)) == per_epoch for epoch in epochs)
    if shuffle:
        assert len({*epochs, tuple(range(per_epoch))}) == 4
    else:
        assert set(epochs) == {tuple(range(per_epoch))}


def test_the_picture_shows_those_batches_and_names_rows_never_served():
    ax = Figure().subplots()
    draw_epochs(ax, 5, 2, False, "drop")
    assert [text.get_text() for text in ax.texts] == list("0123" * 3)
    assert ax.get_title() == "5 rows in batches of 2: each epoch leaves out 1 row"
    assert "never served: 4" in ax.get_xlabel()


def test_every_control_redraws():
    controls, image = parts(batch_explorer())
    pictures = [bytes(image.value)]
    for name, value in {"rows": 7, "batch size": 3, "shuffle": False, "remainder": "drop"}.items():
        controls[name].value = value
        pictures.append(bytes(image.value))
    assert len(set(pictures)) == 5
    _, same = parts(batch_explorer(rows=7, batch_size=3, shuffle=False, remainder="drop"))
    assert pictures[-1] == bytes(same.value)


def test_the_batch_size_follows_the_rows_down():
    controls, _ = parts(batch_explorer(remainder="drop"))
    controls["rows"].value = 1
    assert controls["batch size"].value == 1


def test_one_display_holds_the_widget_a_still_picture_and_constant_text():
    first, second = (DisplayFormatter().format(batch_explorer())[0] for _ in range(2))
    assert set(first) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert first["text/plain"] == second["text/plain"]
    assert first["image/png"] == second["image/png"]
    assert isinstance(batch_explorer(), widgets.Widget)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rows": 500}, "at most 20 rows"),
        ({"rows": 3}, "batch size of at most 3"),
        ({"batch_size": 0}, "batch_size must be a whole number"),
        ({"remainder": "pad"}, '"wrap", "short" or "drop"'),
    ],
)
def test_bad_settings_are_explained(settings, words):
    with pytest.raises(ValueError, match=words):
        batch_explorer(**settings)
