"""Estimate a figure from a sample, with its 95% interval."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """An estimate is a figure with the two ends of its 95% interval."""

    value: float
    low: float
    high: float


def estimate_share(count: int, of: int) -> Estimate:
    """Return `count` / `of` with Wilson's interval, which holds also for small samples and shares near 0 or 1."""
    middle = (count + Z95**2 / 2) / (of + Z95**2)
    margin = Z95 * sqrt(count * (of - count) / of + Z95**2 / 4) / (of + Z95**2)
    return Estimate(count / of, middle - margin if count else 0.0, middle + margin if count < of else 1.0)


def estimate_mean(value: float, stderr: float) -> Estimate:
    """Return a mean with the interval that its standard error gives."""
    return Estimate(value, value - Z95 * stderr, value + Z95 * stderr)


def standard_error(count: int, total: float, squares: float) -> float:
    """Return the standard error of the mean of `count` numbers, from their sum and the sum of their squares."""
    return sqrt(max(squares - total**2 / count, 0) / max(count - 1, 1) / count)
