"""The `next-batch` command. `cli.py` hands over to `start`, `check`, `export` or `grade`.

`copies.py` writes their files. `export` builds the site and the slides with `pages.py`. `grade`
marks each student with `marking.py`, which runs the notebooks through `kernel.py`.
"""
