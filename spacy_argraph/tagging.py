"""Finding spans: a conditional random field over the ways to segment a passage.

Each word has three scores: for starting a span, lying inside one and ending one. A span scores
its first word's start, every word's inside and its last word's end; unmarked words score 0.
"""

from collections.abc import Callable
from math import exp, log1p

import numpy as np
from numpy.typing import NDArray

START, INSIDE, END = range(3)
_NEVER = -1e30
_TRIM_START, _TRIM_END = 8, 2  # the most words that `trimmed` takes off

Floats = NDArray[np.floating]


def best_spans(scores: Floats) -> list[tuple[int, int, float]]:
    """The best segmentation as `(first word, word after the last, probability of this span)`."""
    rows = scores.tolist()
    closed, opened = _sweep(rows, max)
    spans, after = [], len(rows)
    while after:
        if closed[after] == closed[after - 1]:
            after -= 1
            continue
        first = after - 1
        while first and opened[first] > closed[first] + rows[first][START]:
            first -= 1
        spans.append((first, after))
        after = first
    before, _, behind, _ = _both_sweeps(scores)
    return [
        (a, b, min(exp(before[a] + _span_score(scores, a, b) + behind[b] - before[-1]), 1.0))
        for a, b in reversed(spans)
    ]


def trimmed(scores: Floats) -> tuple[int, int]:
    """The part of a given span that the tagger would have marked, from that span's scores.

    Conventions differ on whether "However," and the full stop belong to a component, and the
    link network reads components best as its own training data cut them.
    """
    n = len(scores)
    starts = np.arange(min(_TRIM_START, n // 2) + 1)
    afters = np.arange(n - min(_TRIM_END, (n - 1) // 2), n + 1)
    inside = np.r_[0, scores[:, INSIDE].cumsum()]
    opening = scores[starts, START] - inside[starts]
    closing = scores[afters - 1, END] + inside[afters]
    first = int(opening.argmax())
    return first, max(int(afters[closing.argmax()]), first + 1)


def loss_and_gradient(scores: Floats, spans: list[tuple[int, int]]) -> tuple[float, Floats]:
    """The negative log-probability of a segmentation, and its gradient by the scores."""
    before, opened, behind, closing = _both_sweeps(scores)
    total = before[-1]
    gradient = np.empty_like(scores)
    gradient[:, START] = np.exp(before[:-1] + scores[:, START] + closing[:-1] - total)
    gradient[:, INSIDE] = np.exp(opened[1:] + closing[:-1] - scores[:, INSIDE] - total)
    gradient[:, END] = np.exp(opened[1:] + scores[:, END] + behind[1:] - total)
    for a, b in spans:
        gradient[a, START] -= 1
        gradient[a:b, INSIDE] -= 1
        gradient[b - 1, END] -= 1
    return float(total - sum(_span_score(scores, a, b) for a, b in spans)), gradient


def _span_score(scores: Floats, a: int, b: int) -> float:
    return float(scores[a, START] + scores[a:b, INSIDE].sum(dtype=float) + scores[b - 1, END])


def _sweep(
    rows: list[list[float]], add: Callable[[float, float], float]
) -> tuple[list[float], list[float]]:
    """After each prefix of the words: the score with no span open, and with one open."""
    closed, opened = [0.0], [_NEVER]
    for start, inside, end in rows:
        opened.append(inside + add(opened[-1], closed[-1] + start))
        closed.append(add(closed[-1], opened[-1] + end))
    return closed, opened


def _both_sweeps(scores: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Log sums over prefixes and, since a reversed span swaps start and end, over suffixes."""
    before, opened = _sweep(scores.tolist(), _log_add)
    behind, closing = _sweep(scores[::-1, ::-1].tolist(), _log_add)
    return np.array(before), np.array(opened), np.array(behind[::-1]), np.array(closing[::-1])


def _log_add(a: float, b: float) -> float:
    return a + log1p(exp(b - a)) if a > b else b + log1p(exp(a - b))
