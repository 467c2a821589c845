"""The open corpus. Reading it refuses bad markup and cycles."""

import re
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from corpora import load
from support import ROOT

from spacy_argraph import ArgumentGraph
from spacy_argraph.formats import read_graphs
from spacy_argraph.scheme import Scheme


@pytest.fixture(scope="module")
def graphs():
    return [graph for part in load("open").values() for graph in part]


@pytest.fixture(scope="module")
def comments():
    return [graph for part in load("open-comments").values() for graph in part]


def runs_of(graph, length):
    words = re.findall(r"\w+", graph.text.lower())
    return {tuple(words[i : i + length]) for i in range(max(len(words) - length + 1, 1))}


def near_duplicates(graphs):
    """Pairs in which a third of the shorter text's runs of five words also stand in the other."""
    runs, owners = {}, defaultdict(list)
    for graph in graphs:
        runs[graph.id] = runs_of(graph, 5)
        for one in runs[graph.id]:
            owners[one].append(graph.id)
    shared = Counter(pair for names in owners.values() for pair in combinations(names, 2))
    return [(a, b) for (a, b), n in shared.items() if 3 * n > min(len(runs[a]), len(runs[b]))]


def test_size_and_variety(graphs):
    lengths = [len(graph.text.split()) for graph in graphs]
    assert len({graph.id for graph in graphs}) == len(graphs) >= 2000
    assert sum(lengths) >= 350_000
    assert sum(n > 800 for n in lengths) >= 50
    assert sum(not graph.components for graph in graphs) >= len(graphs) / 10


def test_every_text_can_be_trained_on(graphs):
    assert Scheme.learn(graphs).structure == "tree"


def test_the_comments_are_typed_propositions_with_sparse_links(comments):
    scheme = Scheme.learn(comments)
    assert len({graph.id for graph in comments}) == len(comments) >= 4000
    assert set(scheme.types) == {"fact", "policy", "reference", "testimony", "value"}
    assert (set(scheme.labels), scheme.structure) == ({"evidence", "reason"}, "dag")


def test_the_comments_share_no_ten_words_with_cdcp(comments, corpora):
    cdcp = [graph for part in load("cdcp", str(corpora)).values() for graph in part]
    theirs = {run for graph in cdcp for run in runs_of(graph, 10) if len(run) == 10}
    assert len(theirs) > 50_000
    assert [graph.id for graph in comments if runs_of(graph, 10) & theirs] == []


def test_the_essays_keep_the_whole_corpus_splits():
    essays, whole = load("open-essays"), load("open")
    for part, graphs in essays.items():
        assert {graph.id for graph in graphs} < {graph.id for graph in whole[part]}
    assert sum(map(len, essays.values())) >= 600


def test_no_near_duplicates(graphs, comments):
    assert near_duplicates(graphs + comments) == []
    copy = ArgumentGraph("Well then. " + graphs[0].text.upper(), id="copy")
    assert near_duplicates([*graphs[:20], copy]) == [(graphs[0].id, "copy")]


def test_the_second_labelling_is_of_corpus_texts(graphs):
    texts = {graph.id: graph.text for graph in graphs}
    second = list(read_graphs(ROOT / "corpus" / "relabelled.txt"))
    assert len(second) == 100 and all(graph.text == texts[graph.id] for graph in second)
