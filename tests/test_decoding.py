"""The decoders, against brute force."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from support import sketch

from spacy_argraph.decoding import Scores, best_types, decode
from spacy_argraph.scheme import STRUCTURES, Scheme
from spacy_argraph.tagging import best_spans, loss_and_gradient
from spacy_argraph.trees import best_forest


def forests(n):
    for parents in product([None, *range(n)], repeat=n):
        links = nx.DiGraph((i, p) for i, p in enumerate(parents) if p is not None)
        if nx.is_directed_acyclic_graph(links):
            yield parents


FORESTS = {n: list(forests(n)) for n in range(1, 6)}


@pytest.mark.parametrize("single_root", [False, True])
def test_best_forest(single_root):
    random = np.random.default_rng(0)
    for n in random.integers(1, 6, size=150):
        links, roots = random.normal(size=(n, n)).round(1), random.normal(size=n).round(1) - 1
        links[np.triu(random.random((n, n)) < 0.2, 1)] = -np.inf

        def total(parents, links=links, roots=roots):
            return sum(roots[i] if p is None else links[i, p] for i, p in enumerate(parents))

        valid = [f for f in FORESTS[n] if not single_root or f.count(None) == 1]
        found = tuple(best_forest(links, roots, single_root=single_root))
        assert found in valid
        assert total(found) == pytest.approx(max(map(total, valid)))


def test_best_types():
    random = np.random.default_rng(0)
    for parents in FORESTS[4][::3]:
        scores, usual = random.normal(size=(4, 3)), random.normal(size=(3, 4))

        def total(types, parents=parents, scores=scores, usual=usual):
            above = [-1 if p is None else types[p] for p in parents]
            return scores[range(4), types].sum() + usual[types, above].sum()

        assert best_types(scores, list(parents), usual) == list(
            max(product(range(3), repeat=4), key=total)
        )


@pytest.mark.parametrize("structure", STRUCTURES)
def test_any_scores_decode_to_a_valid_graph(structure):
    random = np.random.default_rng(0)
    scheme = Scheme(["a", "b"], ["x", "y"], structure, np.ones((2, 3)).tolist(), 1, 1)
    for n in range(1, 25):
        scores = Scores(*(8 * random.normal(size=s) for s in [(n, 2), (n, n), (n, n, 2)]))
        types, links = decode(scores, scheme, np.array([False, False]), np.arange(n) // 4, 0)
        graph = nx.DiGraph((i, j) for i, j, _, _ in links)
        assert len(types) == n and nx.number_of_selfloops(graph) == 0
        assert all(0 <= item[-1] <= 1 for item in (*types, *links))
        assert structure == "graph" or nx.is_directed_acyclic_graph(graph)
        assert not scheme.single_target or all(degree <= 1 for _, degree in graph.out_degree)
        assert structure != "tree" or len(links) == n - 1


def test_independent_links_are_the_argmax_over_none_and_labels():
    logits = np.random.default_rng(0).normal(size=(9, 9, 3))
    linked = np.logaddexp(logits[..., 1], logits[..., 2]) - logits[..., 0]
    scheme = Scheme(["a"], ["x", "y"], "graph", [[1, 1]], 1, 1)
    _, links = decode(
        Scores(np.zeros((9, 1)), linked, logits[..., 1:]), scheme, np.array([False]), np.zeros(9), 0
    )
    best = logits.argmax(axis=-1)
    assert [link[:3] for link in links] == [
        (i, j, best[i, j] - 1) for i, j in np.argwhere(best) if i != j
    ]


@pytest.mark.parametrize(
    ("links", "structure"),
    [
        ([(1, 0), (2, 0)], "tree"),
        ([(1, 0)], "forest"),
        ([(1, 0), (2, 0), (2, 1)], "dag"),
        ([(1, 0), (0, 1)], "graph"),
    ],
)
def test_the_data_decides_the_structure(links, structure):
    graph = sketch(["x"] * 3, [(*link, "support") for link in links])
    assert Scheme.learn([graph]).structure == structure


def segmentations(n, start=0):
    yield []
    for a in range(start, n):
        for b in range(a + 1, n + 1):
            yield from ([(a, b), *rest] for rest in segmentations(n, b))


@pytest.mark.parametrize("seed", range(20))
def test_the_span_tagger(seed):
    scores = np.random.default_rng(seed).normal(size=(1 + seed % 6, 3))
    options = list(segmentations(len(scores)))
    weights = np.exp(
        [sum(scores[a, 0] + scores[a:b, 1].sum() + scores[b - 1, 2] for a, b in s) for s in options]
    )
    chance = weights / weights.sum()
    found = best_spans(scores)
    assert [(a, b) for a, b, _ in found] == options[chance.argmax()]
    for a, b, p in found:
        assert p == pytest.approx(
            sum(c for c, s in zip(chance, options, strict=True) if (a, b) in s)
        )

    loss, gradient = loss_and_gradient(scores, options[-1])
    assert loss == pytest.approx(-np.log(chance[-1]))
    for index in np.ndindex(scores.shape):
        nudged = scores.copy()
        nudged[index] += 1e-6
        slope = (loss_and_gradient(nudged, options[-1])[0] - loss) / 1e-6
        assert gradient[index] == pytest.approx(slope, abs=1e-4)
