import pickle
from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from support import sketch, texts

from spacy_argraph import ArgraphError, ArgumentGraph, Roles, to_doc

NLP = spacy.blank("en")
COPIES = {
    "docbin": lambda d: next(DocBin().from_bytes(DocBin(docs=[d]).to_bytes()).get_docs(fresh())),
    "bytes": lambda d: Doc(fresh()).from_bytes(d.to_bytes()),
    "json": lambda d: Doc(fresh()).from_json(d.to_json()),
    "pickle": lambda d: pickle.loads(pickle.dumps(d)),
    "from_docs": lambda d: Doc.from_docs([d]),
    "copy": lambda d: d.copy(),
}


def fresh():
    return spacy.blank("en").vocab


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_graphs_survive_every_way_of_storing_a_doc(copy):
    roles = Roles.from_dict({"thesis": "T", "support": "pro"})
    graph = sketch(
        [("T", 0.9731, 0), ("R", 0.5, 0), ("T", None, 1)], [(1, 0, "pro", 0.25)], roles=roles
    )
    restored = copy(to_doc(NLP, graph))._.argument_graph
    assert restored == graph
    assert texts(restored.unsupported()) == "c"
    assert copy(to_doc(NLP, ArgumentGraph("a b")))._.argument_graph == ArgumentGraph("a b")
    assert copy(NLP("a b"))._.argument_graph is None


def test_from_docs_joins_graphs_and_keeps_their_theses_apart():
    graphs = [sketch(["MajorClaim", "Claim"], [(1, 0, "support")]), ArgumentGraph("x")]
    graphs.append(sketch(["MajorClaim", "Claim"], [(1, 0, "attack")]))
    joined = Doc.from_docs([to_doc(NLP, graph) for graph in graphs])._.argument_graph
    assert [(r.source.start_char, r.target.start_char) for r in joined.relations] == [
        (2, 0),
        (8, 6),
    ]
    assert [c.start_char for c in joined.unsupported()] == [2, 6]


@pytest.mark.parametrize("rest", ["", " The words that follow keep stale indices in range."])
def test_merging_tokens_never_shifts_a_component(rest):
    text = "New York City needs ferries. Its bridges are full." + rest
    graph = ArgumentGraph.build(
        text, [(0, 27, "MajorClaim"), (29, 49, "Claim")], [(1, 0, "support")]
    )
    doc = to_doc(NLP, graph)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
        retokenizer.merge(doc[9:11])
    assert doc._.argument_graph == graph
    assert doc._.argument_components[0].span.text == "New York City needs ferries"
    with pytest.raises(ArgraphError, match="before the argument_graph pipe"):
        _ = doc._.argument_components[1].span


@given(st.text("ab!. \n😀", min_size=1, max_size=12), st.data())
def test_any_boundaries_fit_on_a_doc(text, data):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=4)))
    graph = ArgumentGraph.build(text, [(a, b, "Claim") for a, b in pairwise(edges)])
    doc = to_doc(NLP, graph)
    assert doc.text == text
    assert doc._.argument_graph == graph
