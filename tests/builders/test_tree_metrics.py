import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argraph import ArgraphError, ArgumentGraph
from spacy_argraph.tree_metrics import single_tree, tree_metrics

PERFECT = dict.fromkeys(["edit", "jaccard", "major_claim", "breadth", "depth"], 1.0)


def graph(labels, links, scores=None):
    """One letter for each component: M for a major claim."""
    components = [
        (i, i + 1, "MajorClaim" if letter == "M" else "Premise", scores and scores[i])
        for i, letter in enumerate(labels)
    ]
    return ArgumentGraph.build("abcdefghij", components, [(*link, "support") for link in links])


def compare(gold, predicted):
    return tree_metrics([gold], [predicted], paper_edit=False)


def edges(tree):
    return {(r.source.text, r.target.text, r.label) for r in tree.relations}


def test_the_shapes_of_the_papers_case_study():
    """A thesis, three claims and six premises, against a flat tree with another root."""
    gold = graph("MPPPPPPPPP", enumerate([0, 0, 0, 1, 1, 2, 2, 3, 3], start=1))
    flat = graph("PPPPPPPPPM", [(i, 9) for i in range(9)])
    expected = {
        "edit": 1 - 18 / 38,
        "jaccard": 0,
        "major_claim": 0,
        "breadth": 0.556,
        "depth": 0.667,
    }
    assert compare(gold, flat) == pytest.approx(expected, abs=0.001)


def test_means_and_time():
    chain, star, empty = (
        graph("MPP", [(1, 0), (2, 1)]),
        graph("MPP", [(1, 0), (2, 0)]),
        graph("", []),
    )
    scores = tree_metrics(
        [chain, chain, empty], [chain, star, empty], seconds=0.3, paper_edit=False
    )
    assert scores["jaccard"] == pytest.approx((1 + 1 / 3) / 2)
    assert scores["edit"] == pytest.approx((1 + 0.8) / 2)
    assert scores["time_ms"] == pytest.approx(100)


def test_the_papers_edit_similarity_ignores_which_unit_is_which():
    pytest.importorskip("gklearn")
    star = graph("MPPP", [(1, 0), (2, 0), (3, 0)])
    scores = tree_metrics([star], [graph("PPPM", [(0, 3), (1, 3), (2, 3)])])
    assert (scores["edit_paper"], scores["edit"]) == (1, pytest.approx(1 - 6 / 14))
    assert tree_metrics([star], [graph("MPPP", [(1, 0), (2, 1), (3, 2)])])["edit_paper"] < 1


def test_restated_theses_are_one_node():
    gold = graph("MPPM", [(1, 0), (2, 3)])
    assert edges(single_tree(gold)) == {("b", "a", "support"), ("c", "a", "support")}
    assert compare(gold, single_tree(gold)) == PERFECT
    assert compare(gold, graph("MPPM", [(1, 3), (2, 0)])) == PERFECT
    assert compare(gold, graph("PPPM", [(0, 3), (1, 3), (2, 3)])) == PERFECT


def test_the_most_certain_thesis_stands_for_the_predicted_ones():
    gold = graph("PMP", [(0, 1), (2, 1)])
    scores = compare(gold, graph("MMP", [(2, 0)], scores=[0.5, 0.9, 0.9]))
    assert (scores["major_claim"], scores["jaccard"]) == (1, 0.5)


def test_a_forest_without_a_thesis_is_scored_on_its_own_links():
    forest = graph("PPPP", [(1, 2), (3, 2), (3, 1)])
    assert edges(single_tree(forest)) == {
        *(("a", "c", "link"), ("b", "c", "support"), ("d", "c", "support"))
    }
    assert compare(forest, graph("PPPP", [(3, 1)]))["jaccard"] == pytest.approx(1 / 3)


def test_bad_input():
    one, two = graph("M", []), graph("MP", [(1, 0)])
    with pytest.raises(ArgraphError, match=r"same components.*1-2"):
        compare(one, two)
    with pytest.raises(ArgraphError, match="2 gold graphs but 1"):
        tree_metrics([one, two], [one])
    with pytest.raises(ArgraphError, match="nothing to compare"):
        tree_metrics([], [])


GRAPHS = st.builds(
    graph,
    st.text("MPP", min_size=5, max_size=5),
    st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=7).map(sorted),
)


@settings(derandomize=True, deadline=None)
@given(GRAPHS, GRAPHS)
def test_any_two_graphs(gold, predicted):
    tree = single_tree(gold)
    assert nx.is_arborescence(tree.to_networkx().reverse())
    assert single_tree(tree) == tree
    assert compare(gold, gold) == PERFECT
    assert all(0 <= score <= 1 for score in compare(gold, predicted).values())
