import json

import networkx as nx
import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from spacy_argraph import ArgraphError, build_tree
from spacy_argraph.builders import MAX_UNITS, PAPER_BUILDERS
from spacy_argraph.builders.kmeans import best_clusters, silhouette

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

SHAPES = st.tuples(st.integers(1, 14), st.integers(1, 4))
# Few distinct values make duplicates, zeros and ties common.
VECTORS = arrays(float, SHAPES, elements=st.integers(-1, 2)) | arrays(
    float, SHAPES, elements=st.floats(allow_nan=False, allow_infinity=False)
)


def assert_tree(parents, n, root=None):
    assert len(parents) == n
    assert all(parent is None or type(parent) is int for parent in parents)
    tree = nx.DiGraph([(p, i) for i, p in enumerate(parents) if p is not None])
    tree.add_nodes_from(range(n))
    assert nx.is_arborescence(tree)
    assert root is None or parents[root] is None


def blobs(sizes, seed=0):
    topics = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(scale=0.02, size=(len(topics), len(sizes)))
    return np.eye(len(sizes))[topics] + noise, topics


def test_trees_are_those_of_the_authors_code(corpora):
    lines = (corpora.parent / "builder-cases.jsonl").read_text().splitlines()
    assert lines
    for case in map(json.loads, lines):
        for builder, parents in case["parents"].items():
            assert build_tree(case["vectors"], builder, root=case["root"]) == parents, builder


@pytest.mark.parametrize(
    ("builder", "root", "parents"),
    [
        ("flat", None, [2, 2, None, 2, 2]),
        ("sim", None, [1, 2, None, 2, 3]),
        ("sim", 4, [1, 2, 3, 4, None]),
        ("order", 0, [None, 0, 1, 2, 3]),
        ("agglomerative", None, [None, 0, 1, 2, 3]),
        ("agglomerative", 4, [4, 0, 1, 4, None]),
        ("density", None, [1, None, 1, 1, 3]),
    ],
)
def test_points_on_an_arc(builder, root, parents):
    angles = np.radians([0, 10, 25, 60, 80])
    assert build_tree(np.c_[np.cos(angles), np.sin(angles)], builder, root) == parents


@pytest.mark.parametrize("builder", PAPER_BUILDERS)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(vectors=VECTORS, root=st.none() | st.integers(0, 13))
def test_any_vectors_give_one_tree(builder, vectors, root):
    root = None if root is None else root % len(vectors)
    before = vectors.copy()
    parents = build_tree(vectors, builder, root)
    assert_tree(parents, len(vectors), root)
    assert parents == build_tree(vectors, builder, root)
    assert (vectors == before).all()


@pytest.mark.parametrize("builder", PAPER_BUILDERS)
def test_larger_degenerate_inputs(builder):
    copies = np.repeat(np.eye(3), [100, 10, 10], axis=0)
    nearly_the_same = np.c_[np.ones(120), np.arange(120) * 1e-5]
    for vectors in (np.zeros((120, 3)), np.ones((120, 3)), np.eye(120), copies, nearly_the_same):
        assert_tree(build_tree(vectors, builder), 120)
        assert_tree(build_tree(vectors, builder, 7), 120, 7)
    assert build_tree([], builder) == []


@pytest.mark.parametrize("builder", ["agglomerative", "density", "divide", "flat", "order", "sim"])
def test_the_scale_of_the_vectors_does_not_matter(builder):
    vectors = np.random.default_rng(0).normal(size=(12, 5))
    expected = build_tree(vectors, builder)
    assert build_tree(vectors * 1e300, builder) == build_tree(vectors * 1e-300, builder) == expected


def test_divide_gives_each_topic_a_branch():
    vectors, topics = blobs([4, 4, 4])
    parents = build_tree(np.vstack([vectors, np.ones(3)]), "divide")
    assert parents[12] is None
    assert sorted(topics[i] for i in range(12) if parents[i] == 12) == [0, 1, 2]
    assert all(topics[i] == topics[p] for i, p in enumerate(parents[:12]) if p != 12)


def test_options():
    vectors = np.random.default_rng(0).normal(size=(12, 5))
    assert build_tree(vectors, "divide", 3, leaf_size=11) == build_tree(vectors, "flat", 3)
    assert build_tree(vectors, "order", 0, distance=1) == [None, *range(11)]
    assert build_tree(vectors, "random", seed=1) != build_tree(vectors, "random", seed=2)
    assert build_tree(vectors, "random") != build_tree(vectors + 1, "random")


def test_k_means_finds_the_topics_and_agrees_with_scikit_learn_on_silhouettes():
    vectors, topics = blobs([5, 1, 7, 3])
    labels = best_clusters(vectors, np.random.default_rng(0))
    assert ((labels[:, None] == labels) == (topics[:, None] == topics)).all()
    for labels in (topics, np.arange(16) % 3):
        expected = silhouette_score(vectors, labels)
        assert silhouette(cdist(vectors, vectors), labels) == pytest.approx(expected)


def test_many_points_are_not_split_by_peeling_off_an_outlier():
    vectors, _ = blobs([199, 1])
    assert np.bincount(best_clusters(vectors, np.random.default_rng(0))).max() <= 150


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"builder": "densty"}, "no builder 'densty': choose from agglomerative"),
        ({"builder": "discourse"}, "needs a Doc"),
        ({"root": 3}, "not one of the 3 units"),
        ({"root": -1}, "not one of the 3 units"),
        ({"root": 1.0}, "not one of the 3 units"),
        ({"seed": 1}, "no option 'seed'; it takes distance"),
        ({"distance": 0}, "from 1 up"),
        ({"distance": "2"}, "whole number"),
        ({"vectors": [1, 2, 3]}, "rows of finite numbers"),
        ({"vectors": [[1], [np.nan]]}, "rows of finite numbers"),
        ({"vectors": [["a"], ["b"]]}, "rows of finite numbers"),
        ({"vectors": [[1], [1, 2]]}, "rows of one length"),
        ({"vectors": np.ones((MAX_UNITS + 1, 2))}, "at most 3,000 units.*split it"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ArgraphError, match=message):
        build_tree(**{"vectors": np.eye(3), "builder": "order"} | arguments)


@spacy.registry.misc("test_build_tree.echo.v1")
def echo(vectors, root, *, answer):
    return answer


def test_a_registered_builder_is_called_and_checked():
    name = "test_build_tree.echo.v1"
    assert build_tree(np.eye(3), name, answer=(None, np.int64(0), 1)) == [None, 0, 1]
    for answer in ([None, 2, 1], [None, None, 0], [None, 0], [None, 0, 3], [1, None, 1], None):
        with pytest.raises(ArgraphError, match="did not return one tree"):
            build_tree(np.eye(3), name, 0, answer=answer)
    with pytest.raises(ArgraphError, match="options do not fit"):
        build_tree(np.eye(3), name, answer=[], typo=1)
