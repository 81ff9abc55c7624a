"""What a training run leaves behind, besides the weights."""

from dataclasses import dataclass, field

from course_utils.wording import counted


@dataclass(repr=False)
class History:
    """One number per finished epoch in each list. A list that does not apply stays empty.

    `loss` and `accuracy` are means over the training rows, taken while the weights were changing.
    `val_loss` and `val_accuracy` are means over the validation rows, at the end of the epoch.
    `baseline_loss` is the validation loss of ignoring the features, which is the loss to beat.
    """

    loss: list[float] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    accuracy: list[float] = field(default_factory=list)
    val_accuracy: list[float] = field(default_factory=list)
    baseline_loss: float | None = None
    baseline_name: str = "predicting the mean"
    loss_name: str = "loss"

    def __repr__(self) -> str:
        if not self.loss:
            return "no finished epochs"
        return f"{counted(len(self.loss), 'epoch')}: {latest_scores(self)}"


def latest_scores(history: History) -> str:
    """The last epoch's results, in words."""
    scores = [f"loss {history.loss[-1]:.3f}"]
    if history.val_loss:
        scores.append(f"validation loss {history.val_loss[-1]:.3f}")
    if history.val_accuracy:
        scores.append(f"validation accuracy {history.val_accuracy[-1]:.1%}")
    elif history.accuracy:
        scores.append(f"accuracy {history.accuracy[-1]:.1%}")
    return ", ".join(scores)
