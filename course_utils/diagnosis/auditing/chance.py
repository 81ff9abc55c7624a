"""How likely a pattern is to come about by luck, in logarithms."""

from math import lgamma, log
from typing import Any

BY_CHANCE = log(1e-3)  # only a pattern that is less likely than this is a finding


def log_orders(sizes: Any) -> float:
    """The logarithm of the number of orders that groups of these sizes can stand in."""
    return lgamma(sum(sizes) + 1) - sum(lgamma(size + 1) for size in sizes)
