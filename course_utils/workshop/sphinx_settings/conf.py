"""Sphinx's settings for `next-batch export`, which passes the tag `site` or `slides`."""

from typing import Any

from sphinx_revealjs.utils import get_revealjs_path

tags: Any  # given by Sphinx

project = html_title = "Next Batch"
extensions = ["myst_nb"]
myst_heading_anchors = 4
nb_execution_mode = "off"
smartquotes = False  # they would turn --site into a dash and a word
highlight_language = "none"
html_copy_source = html_use_index = html_show_copyright = False
html_css_files = ["lessons.css"]
html_static_path = ["lessons.css"]
# Summaries are fetched page by page, which a browser refuses to do from a folder.
html_show_search_summary = False

if "slides" in tags:  # noqa: F821
    html_theme = "basic"
    html_permalinks = False
    pygments_style = "default"
    templates_path = ["slides"]
    reveal = get_revealjs_path()
    html_static_path += ["slides/slides.css", "slides/slides.js", str(reveal / "LICENSE")]
    html_static_path += [str(reveal / "dist" / name) for name in ("reveal.css", "reveal.js")]
    html_css_files += ["reveal.css", "slides.css"]
else:
    html_theme = "furo"
