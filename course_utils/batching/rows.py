"""Chosen rows of an array, copied only when they are asked for."""

import numpy as np


class Rows:
    """The rows `chosen` of `array`, or all of them. Making one reads nothing."""

    def __init__(self, array: np.ndarray, chosen: np.ndarray | None = None) -> None:
        self._array = np.asarray(array)  # a batch from a memory map is a plain array
        self._chosen = chosen
        # `take` is the quicker way, but on a slice of columns it first copies the whole array.
        self._can_take = array.flags.c_contiguous and array.flags.aligned
        self.shape = array.shape if chosen is None else (len(chosen), *array.shape[1:])

    def take(self, row_numbers: np.ndarray) -> np.ndarray:
        if self._chosen is not None:
            row_numbers = self._chosen[row_numbers]
        return self._array.take(row_numbers, 0) if self._can_take else self._array[row_numbers]

    def all(self) -> np.ndarray:
        return self._array if self._chosen is None else self._array[self._chosen]
