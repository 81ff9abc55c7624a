import os
import re
import shutil
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import sync_playwright

from course_utils.exercises.solving import solved
from course_utils.lessons import lesson_paths
from course_utils.workshop.cli import main
from course_utils.workshop.copies import files_in, notebook_bytes, read_notebook

# For each slide, as it is shown: how far its contents reach, and the least zoom on it.
MEASURE = """() => Reveal.getSlides().map((slide, number) => {
    Reveal.slide(number);
    const frame = Reveal.getSlidesElement().getBoundingClientRect();
    const boxes = [...slide.querySelectorAll("*")].map(each => each.getBoundingClientRect());
    const beyond = box => Math.max(box.bottom - frame.bottom, box.right - frame.right);
    return {
        number,
        over: Math.max(...boxes.map(beyond)),
        zoom: Math.min(...[...slide.children].map(block => block.style.zoom || 1)),
    };
})"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for kind in ("site", "slides"):
        assert main(["export", str(folder / kind), f"--{kind}"]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and os.environ.get("CI") != "true":
        pytest.skip("chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def page(browser):
    """A page with no network, on which no request and no script may fail."""
    page, faults = browser.new_page(offline=True), []
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert faults == []


def parse(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_solutions_are_the_solved_lessons_with_their_data(tmp_path):
    assert main(["export", str(tmp_path), "--solutions"]) == 0
    for path in lesson_paths():
        written, expected = read_notebook(tmp_path / path.name), solved(read_notebook(path))
        for cell, original in zip(written.cells, expected.cells, strict=True):
            assert cell.cell_type != "code" or (cell.source, cell.outputs) == (original.source, [])
    assert (tmp_path / "data/digits.npz").exists()


def test_an_export_may_be_repeated_but_destroys_nothing(small_course, tmp_path, capsys):
    command = ["export", str(tmp_path / "out"), "--solutions"]
    assert main(command) == main(command) == 0
    (tmp_path / "out/00_small.ipynb").write_text("my notes")
    (tmp_path / "out/data/digits.npz").unlink()
    before = files_in(tmp_path / "out")
    assert main(command) == 1
    assert "00_small.ipynb is already there" in capsys.readouterr().err
    assert files_in(tmp_path / "out") == before


def test_no_link_is_broken_and_nothing_loads_from_the_network(exported):
    pages = {path: parse(path) for path in exported.rglob("*.html")}
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        unresolved = page.select(".xref.myst:not(.download)")  # a download's file is checked below
        broken += [(path.name, tag.text) for tag in unresolved]
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href", tag.get("src")))
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if link.scheme or link.netloc:
                whole = tag.name == "a" or link.scheme == "data"
            else:
                whole = target.exists() and unquote(link.fragment) in {"", *ids.get(target, ())}
            broken += [] if whole else [(path.name, link.geturl())]
    assert broken == []


@pytest.mark.parametrize("folder", ["site/notebooks", "slides"])
def test_every_picture_is_there_with_its_description(exported, folder):
    for path in lesson_paths():
        described = [
            " ".join(cell.metadata.alt.split())
            for cell in read_notebook(path).cells
            for output in cell.get("outputs", [])
            if "image/png" in output.get("data", {})
        ]
        pictures = parse(exported / folder / f"{path.stem}.html").select(".cell_output > img")
        assert [picture["alt"] for picture in pictures] == described


def test_the_site_has_navigation_and_search(exported, page):
    page.goto((exported / "site/index.html").as_uri())
    links = [each.get_attribute("href") for each in page.locator(".sidebar-tree a").all()]
    assert {"docs/setup.html", *(f"notebooks/{p.stem}.html" for p in lesson_paths())} <= set(links)
    page.fill(".sidebar-search", "placeholder")
    page.press(".sidebar-search", "Enter")
    page.wait_for_selector("#search-results a[href*='02_the_fixed_batch_placeholder']")


@pytest.mark.parametrize("name", ["index", "glossary", *(path.stem for path in lesson_paths())])
def test_no_slide_overflows_or_is_too_small_to_read(exported, page, name):
    page.goto((exported / "slides" / f"{name}.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    slides = page.evaluate(MEASURE)
    assert slides and [each for each in slides if each["over"] > 1 or each["zoom"] < 0.6] == []


def test_long_cells_are_split_and_lose_nothing(small_course, tmp_path, page):
    notebook = read_notebook(small_course)
    lines = [f"line_{number}_" for number in range(280)]
    printed = new_output("stream", text="\n".join(lines[80:160]))
    notebook.cells += [
        new_code_cell("\n".join(lines[:80]), outputs=[printed]),
        new_markdown_cell("\n".join(f"1. {line}" for line in lines[160:240])),
        new_markdown_cell("| word |\n| --- |\n" + "\n".join(f"| {line} |" for line in lines[240:])),
    ]
    small_course.write_bytes(notebook_bytes(notebook))
    assert main(["export", str(tmp_path / "slides"), "--slides"]) == 0
    page.goto((tmp_path / "slides/00_small.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    assert all(each["over"] <= 1 and each["zoom"] >= 0.8 for each in page.evaluate(MEASURE))
    assert re.findall(r"line_\d+_", page.locator(".slides").text_content()) == lines
