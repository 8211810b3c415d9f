"""Shares and indices that are NaN when there is nothing to count."""

from collections.abc import Collection, Sequence
from math import nan


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else nan


def gini(amounts: Sequence[float]) -> float:
    """Return 0 if all are equal, toward 1 if one has everything, and NaN if there is nothing."""
    ranked, count = sorted(amounts), len(amounts)
    spread = sum((2 * rank + 1 - count) * amount for rank, amount in enumerate(ranked))
    return ratio(spread, count * sum(ranked))


def agreement(counts: Collection[int]) -> float:
    """Return the share of pairs that say the same word, given how many say each."""
    return ratio(sum(each * (each - 1) for each in counts), sum(counts) * (sum(counts) - 1))
