WRONG = {"00-count-batches": [(100, "in one batch"), (50, "only 3,500"), ("35", "without quotes")]}
ALSO_RIGHT = {"00-count-batches": [3500 / 100]}
