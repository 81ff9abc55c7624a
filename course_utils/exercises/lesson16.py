"""Exercises of lesson 16: rows of different lengths."""

from typing import Any

import numpy as np

from course_utils.exercises.checking import Exercise, question
from course_utils.exercises.mistakes import require, returned_array, trying


def to_ids(words, vocabulary):
    return [vocabulary.get(word, 1) for word in words]


def judge_to_ids(answer: Any) -> None:
    known = {"a": 2, "small": 3, "bird": 4}
    for words in [["a", "bird"], ["a", "purple", "bird"], ["kiwi", "small", "kiwi", "emu"]]:
        with trying(f"the words {words} and the vocabulary {known}"):
            vocabulary = dict(known)
            ids = answer(list(words), vocabulary)
            got = returned_array(ids).tolist()
            require(vocabulary == known, "the vocabulary grew. The network has no new weights.")
            right = to_ids(words, known)
            require(got == right, f"the ids are {np.asarray(ids).tolist()}, not {right}.")


def pad(rows):
    longest = max(len(row) for row in rows)
    array = np.zeros((len(rows), longest), dtype=int)
    for i, row in enumerate(rows):
        array[i, : len(row)] = row
    return array


def judge_pad(answer: Any) -> None:
    meanings = {
        "could not broadcast": "A row does not fit the places chosen for it. The array must be as "
        "wide as the longest row, and each row takes as many places as it has ids.",
        "out of bounds": "That asks for a single place, outside the array. A row needs a slice.",
        "'list' object cannot be interpreted": "A list was used as a size. `len` gives its length.",
    }
    for rows in [[[5, 6], [7]], [[9], [2, 3, 4]], [[4], [5, 6, 7, 8], [2, 3]], [[2], [3], [4]]]:
        with trying(f"the rows {rows}", meanings):
            got, right = returned_array(answer([list(row) for row in rows])), pad(rows)
            require(got.shape == right.shape, f"the shape is {got.shape}, not {right.shape}.")
            require(
                np.array_equal(got, right),
                f"the result is {got.astype(int).tolist()}, not {right.tolist()}.",
            )


def masked_mean(values, ids):
    mask = ids != 0
    return (values * mask).sum(axis=1) / mask.sum(axis=1)


def judge_masked_mean(answer: Any) -> None:
    for values, ids in [
        ([[2, 4, 9]], [[5, 6, 0]]),
        ([[3, 9, 9], [0, 6, 9]], [[7, 0, 0], [1, 4, 0]]),
        ([[1, 4], [8, 9]], [[2, 3], [2, 0]]),
    ]:
        with trying(f"the values {values} and the ids {ids}"):
            arrays = np.array(values, float), np.array(ids)
            right, got = masked_mean(*arrays), returned_array(answer(*arrays))
            require(got.shape == right.shape, f"the shape is {got.shape}, not {right.shape}.")
            require(
                np.allclose(got, right),
                f"the means are {got.round(2).tolist()}, but those of the real words are "
                f"{right.tolist()}.",
            )


class LikeLengthEpochs:
    def __init__(self, rows, batch_size, batches_per_sort, seed):
        self.rows, self.batch_size = rows, batch_size
        self.run_size = batch_size * batches_per_sort
        self.rng = np.random.default_rng(seed)

    def __iter__(self):
        return self

    def __next__(self):
        kept = len(self.rows) - len(self.rows) % self.batch_size
        shuffled = [self.rows[i] for i in self.rng.permutation(len(self.rows))[:kept]]
        ordered = []
        for start in range(0, kept, self.run_size):
            run = shuffled[start : start + self.run_size]
            ordered += sorted(run, key=len, reverse=True)
        return [ordered[i : i + self.batch_size] for i in range(0, kept, self.batch_size)]


def judge_like_length(answer: Any) -> None:
    for count, batch_size, per_sort in [(4, 2, 2), (9, 2, 2), (32, 3, 4)]:
        # Long rows do not hold large ids, so a sort by the ids differs from a sort by length.
        rows = [[2 + length % 3] * length for length in range(1, count + 1)]
        kept, run_size = count - count % batch_size, batch_size * per_sort
        with trying(f"{count} rows, batch_size={batch_size} and batches_per_sort={per_sort}"):
            epochs, overlaps = answer(list(rows), batch_size, per_sort, 0), []
            for _ in range(6):
                batches = list(next(epochs))
                sizes = [len(batch) for batch in batches]
                right = [batch_size] * (kept // batch_size)
                require(sizes == right, f"the batches hold {sizes} rows, not {right}.")
                served = [row for batch in batches for row in batch]
                require(all(row in rows for row in served), "a batch holds what is not a row.")
                lengths = [len(row) for row in served]
                require(len(set(lengths)) == kept, "an epoch serves a row twice.")
                for start in range(0, kept, run_size):
                    run = lengths[start : start + run_size]
                    in_order = run == sorted(run, reverse=True)
                    require(in_order, f"a run has the lengths {run}, which is not long to short.")
                if kept > run_size:
                    overlaps.append(min(lengths[:run_size]) < max(lengths[run_size:]))
            mixed = not overlaps or any(overlaps)
            require(mixed, "the whole epoch is sorted, so batches keep getting the same rows.")


EXERCISES = [
    Exercise(
        "16-unknown-words",
        judge_to_ids,
        to_ids,
        hints=[
            "An unknown word keeps its place in the row, with the id 1. The id 0 is for padding.",
            "`vocabulary.get(word, other)` gives `other` when the word is not there.",
        ],
        why="`get` falls back on 1, so a new word raises no error and leaves the vocabulary alone.",
    ),
    Exercise(
        "16-pad",
        judge_pad,
        pad,
        hints=[
            "`longest` is a number: the largest `len(row)` among the rows.",
            "The zeros are there already. Write each row over the first `len(row)` of them.",
        ],
        why="Start with all zeros, as wide as the longest row, and write each row at the left.",
    ),
    Exercise(
        "16-masked-mean",
        judge_masked_mean,
        masked_mean,
        hints=[
            "`ids != 0` is True for the real words. In arithmetic, True is 1 and False is 0.",
            "Multiply the values by that mask, and sum along `axis=1`. Then divide by the number "
            "of real words in each row, which is the mask's own sum.",
        ],
        why="The mask keeps padding out of both the sum and the count.",
    ),
    Exercise(
        "16-like-length-epochs",
        judge_like_length,
        LikeLengthEpochs,
        hints=[
            "A run is a slice of `shuffled`: `self.run_size` rows, from `start` on.",
            "`sorted(run, key=len, reverse=True)` puts a run's longest row first.",
        ],
        why="The shuffle decides which rows share a run, and the sort which of them share a batch.",
    ),
    question(
        "16-quiz-vocabulary",
        "b",
        {
            "a": "No training row has those words, so their weights would never be trained.",
            "b": "New text will have unknown words, so a fair test must have them too.",
            "c": "Any word can be given an id. The question is what a fair test should include.",
        },
        hints=["The test rows stand in for text that does not exist yet."],
    ),
    question(
        "16-quiz-alone",
        "a",
        {
            "a": "In a batch the sentence is padded, and without a mask the padding counts.",
            "b": "Unknown words get the id 1, whether the sentence is alone or in a batch.",
            "c": "An overfitted model is often wrong, but it gives a row one answer only.",
        },
        hints=["What is added to a short sentence when it shares a batch with a long one?"],
    ),
]
