"""The bundled parser, on texts that it was not trained on."""

import corpora
import networkx as nx
import pytest
import spacy
from support import ROOT, shape

from spacy_argraph import features
from spacy_argraph.evaluation import predict_raw, summarize


@pytest.fixture(scope="module")
def dev():
    return corpora.load("open")["dev"]


def test_a_short_argument(bundled):
    text = "The ferry loses money, but it is the only way to the clinic. We should keep it."
    graph = bundled(text)._.argument_graph
    assert graph.major_claim.text == "We should keep it"
    [objection] = graph.attackers(graph.major_claim)
    assert objection.text == "The ferry loses money"
    assert graph.unanswered() == []


def test_accuracy_on_the_dev_split(bundled, dev):
    gold = [graph for graph in dev if graph.components][::4]
    scores = summarize(gold, predict_raw(bundled, gold), given=False)
    assert scores["span_f"] > 0.8 and scores["relation_f"] > 0.5


def test_texts_without_an_argument_get_next_to_nothing(bundled, dev):
    graphs = predict_raw(bundled, [graph for graph in dev if not graph.components])
    assert sum(not graph.relations for graph in graphs) >= 0.9 * len(graphs) > 0


@pytest.mark.parametrize(
    "text",
    [
        "Heat the oven to 200 C. Rub the butter into the flour, add milk, and bake for 12 minutes.",
        "The library will be closed on Monday 4 May. Books can be left in the box by the door.",
        "Year Sales Cost\n2021 1,204 988\n2022 1,377 1,012\n2023 1,410 1,150",
    ],
)
def test_a_recipe_a_notice_and_a_table(bundled, text):
    assert bundled(text)._.argument_relations == ()


def test_the_last_paragraph_of_a_long_text_links_to_the_first(bundled):
    first, *body, last = (ROOT / "examples" / "essay.txt").read_text("utf-8").split("\n\n")[1:-1]
    text = "\n\n".join([first, *body * 10, last])
    assert len(text.split()) > 700
    graph = bundled(text)._.argument_graph
    assert any(
        r.source.start_char >= len(text) - len(last) and r.target.end_char <= len(first)
        for r in graph.relations
    )


def test_a_later_passage_links_to_an_earlier_thesis(bundled, monkeypatch):
    monkeypatch.setattr(features, "MAX_BLOCK_COMPONENTS", 6)
    graph = bundled((ROOT / "examples" / "essay.txt").read_text("utf-8"))._.argument_graph
    assert len({graph.node(thesis) for thesis in graph.major_claims}) == 1
    assert any(graph.index(r.source) - graph.index(r.target) > 6 for r in graph.relations)


def test_a_collection_becomes_many_valid_graphs(bundled, dev):
    essays = [graph.text for graph in dev if graph.meta["genre"] == "student essay"][:20]
    graph = bundled("\n\n".join(essays))._.argument_graph
    assert len({graph.node(thesis) for thesis in graph.major_claims}) > 1
    assert nx.is_forest(graph.to_networkx())
    assert graph.components[-1].end_char > len(graph.text) - len(essays[-1])


def test_too_long_a_text_is_refused_with_the_way_round(bundled):
    with pytest.raises(ValueError, match=r"nlp\.max_length"):
        bundled("a " * 500_001)


def test_builders_use_its_encoder_in_a_blank_pipeline(gold):
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_graph", config={"builder": "sim"})
    doc = nlp("Cats purr. Kittens purr too. Taxes are high. Income tax keeps rising.")
    links = {frozenset((r.source.text[:3], r.target.text[:3])) for r in doc._.argument_relations}
    assert {frozenset(("Cat", "Kit")), frozenset(("Tax", "Inc"))} < links


def test_given_spans_may_hold_their_connectives_and_full_stops():
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_graph", config={"given_spans": "adus"})
    doc = nlp.make_doc(
        "We should keep the pool. Of course, it is costly. But the school pays half."
    )
    found = []
    for ranges in ([(0, 5), (9, 12), (14, 18)], [(0, 6), (6, 13), (13, 19)]):
        doc.spans["adus"] = [doc[a:b] for a, b in ranges]
        found.append(shape(nlp(doc)._.argument_graph)[1])
    assert found[0] == found[1] == [(1, 0, "attack"), (2, 1, "attack")]
