"""Making a score the probability that its item is right (Platt scaling), and checking that."""

from collections.abc import Sequence
from math import exp, log

import numpy as np

Outcomes = Sequence[tuple[float, bool]]  # each item's score, and whether it was right
_EDGE = 1e-6


def calibrated(probability: float, fit: Sequence[float] | None) -> float:
    slope, offset = fit or (1.0, 0.0)
    return round(1 / (1 + exp(-slope * _log_odds(probability) - offset)), 4)


def fit_calibration(outcomes: Outcomes) -> list[float]:
    """The slope and offset that fit best. A prior keeps them near 1 and 0 on little data."""
    from scipy.optimize import minimize

    odds = np.array([_log_odds(score) for score, _ in outcomes])
    sign = np.array([1 if right else -1 for _, right in outcomes])

    def loss(fit: np.ndarray) -> float:
        return np.logaddexp(0, -sign * (fit[0] * odds + fit[1])).sum() + ((fit - [1, 0]) ** 2).sum()

    return minimize(loss, [1.0, 0.0], bounds=[(0.05, 5), (-10, 10)]).x.tolist()


def calibration_error(outcomes: Outcomes, bins: int = 10) -> float:
    """The expected gap between score and accuracy, over bins of equal width."""
    scores, right = np.array(outcomes, dtype=float).T
    gaps = np.bincount(np.minimum(scores * bins, bins - 1).astype(int), weights=scores - right)
    return float(np.abs(gaps).sum() / len(scores))


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _EDGE), 1 - _EDGE)
    return log(probability / (1 - probability))
