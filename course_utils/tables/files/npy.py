"""Read an array that `np.save` wrote."""

from pathlib import Path

import numpy as np
import pandas as pd

from course_utils.tables.files.limits import refuse_too_many
from course_utils.tables.sheet import Sheet, Source, make_sheet


def read_array(path: Path) -> Sheet:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    except ValueError as error:
        raise ValueError(
            f"{path.name} is cut short, or holds Python objects, which are never unpickled because "
            "that can run code. Save plain numbers: np.save(path, array.astype('float32'))."
        ) from error
    refuse_too_many(path.name, array.size)
    if array.size == 0 or array.ndim == 0:
        raise ValueError(f"{path.name} has no rows (its shape is {array.shape}). Save it again.")
    if array.dtype.kind == "c":
        raise ValueError(f"{path.name} holds complex numbers. Save abs(array) or array.real.")
    names = list(array.dtype.names) if array.dtype.names else None
    # Copied, so that nothing keeps the file open.
    copy = np.array(array, np.uint8 if array.dtype == bool and array.ndim > 1 else None)
    frame = pd.DataFrame(copy.reshape((-1,) if names else (len(array), -1)))
    for key in frame.columns[[kind.kind in "OS" for kind in frame.dtypes]]:
        frame[key] = [cell.decode() if isinstance(cell, bytes) else cell for cell in frame[key]]
    sheet = make_sheet(frame, names, Source(path.name, "row", "."))
    sheet.is_flattened = array.ndim > 2
    flattened = f", and flattened each row to {frame.shape[1]} values" * sheet.is_flattened
    sheet.notes.insert(0, f"Read {path.name} as an array of shape {array.shape}{flattened}.")
    return sheet
