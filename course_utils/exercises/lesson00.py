"""The warm-up of lesson 00."""

from course_utils.exercises.checking import prediction

EXERCISES = [
    prediction(
        "00-count-batches",
        35,
        wrong={
            100: "100 is the number of pictures in one batch. How many such batches fit in 3,500?",
            50: "That would be for all 5,000 pictures, but only 3,500 were for training.",
            350: "That is the number in all ten epochs. How many in one?",
        },
        otherwise="How many groups of 100 can you make from 3,500 pictures?",
        hints=["An epoch uses each of the 3,500 pictures once.", "Divide 3,500 by 100."],
        why="35 batches of 100 use each of the 3,500 pictures once, and that is one epoch.",
    )
]
