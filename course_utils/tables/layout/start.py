"""Which of a file's first rows are titles, which is the header, and where the data starts."""

from course_utils.tables.cells import is_number, is_word, unit
from course_utils.tables.layout.body import Body, Row, filled_width
from course_utils.tables.layout.number_names import is_counting_header, numbers_are_names


def find_start(body: Body) -> tuple[int | None, int]:
    """The places of the header, if there is one, and of the first row of data."""
    top = None
    for place, row in enumerate(body.rows):
        if _is_title(body, place):
            continue
        if _is_data(body, place, after_header=top is not None):
            break
        if top is None or _naming(body, row) >= _naming(body, body.rows[top]):
            top = place
    else:
        place = len(body.rows) if top is not None else 0
    # A short or nearly empty row just above is a damaged row of data, not a title.
    while place > (0 if top is None else top + 1) and _is_fragment(body, place - 1, top):
        place -= 1
    return top, place


def _is_title(body: Body, place: int) -> bool:
    row = body.rows[place]
    # Old TensorFlow tutorials' files start with the counts of rows and features.
    counts = row[0].isdigit() and row[1:2] == [str(body.width - 1)] and len(row) > 3
    if counts and all(map(is_word, row[2:])) and all(body.numeric):
        return True
    if _is_index_header(body, row):
        return False
    if sum(map(bool, row)) <= body.used / 2 or row[0].startswith(("```", "sep=")):
        return True
    # A sentence splits into any number of cells.
    count = filled_width(row) - (row[0] == "#" and body.spaced)
    fits = count == body.width or len(row) == body.length
    fits = fits or (count == body.width - 1 and body.has_row_names())
    set_apart = body.spaced or row[0].startswith(("#", "@")) or body.blank_below(place)
    return not fits and set_apart and sum(map(is_word, row)) > len(row) / 2


def _is_data(body: Body, place: int, after_header: bool) -> bool:
    row = body.rows[place]
    if _is_index_header(body, row) or is_counting_header(body, place):
        return False
    is_ragged = len(row) != body.length and filled_width(row) != body.width
    if is_ragged and row[0] != "#" and sum(map(is_number, row)) > len(row) / 2:
        return True
    if not any(body.numeric):
        return after_header or body.recurs(row)
    numbers, words = body.over_numbers(row)
    if not numbers:
        return not words or (after_header and body.recurs(row))
    if body.recurs(row):
        return True
    plausible = after_header or len(numbers) >= words
    return plausible and not numbers_are_names(body, place, numbers, words)


def _naming(body: Body, row: Row) -> tuple[bool, int]:
    """Higher for column names than for a row of units or of group names."""
    units = {cell for cell in row if cell[:1] in "([" or unit(f"1 {cell}") == cell}
    return len(row) <= body.length + row.count("#"), len(set(row) - units)


def _is_fragment(body: Body, place: int, top: int | None) -> bool:
    row = body.rows[place]
    numbers, words = body.over_numbers(row)
    if words or row[0].startswith(("#", "@", "```")):
        return False
    if top is not None:
        return True
    return not body.blank_below(place) and (bool(numbers) or body.recurs(row))


def _is_index_header(body: Body, row: Row) -> bool:
    """pandas leaves the first name blank, over an index that starts 0, 1."""
    start = [other[0] for other in body.regular[:3]]
    return row is body.regular[0] and start == ["", "0", "1"] and all(row[1:])
