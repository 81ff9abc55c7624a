"""Arrays in, batches out."""

from .dataset import DataSet, DataSets
from .epochs import TrainingEpochs
from .splitting import split

__all__ = ["DataSet", "DataSets", "TrainingEpochs", "split"]
