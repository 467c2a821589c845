import re
import tomllib
from importlib.resources import files

import networkx as nx
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argraph import to_doc
from spacy_argraph.builders.discourse import Unit, discourse
from spacy_argraph.builders.markers import find_cues, split_words
from spacy_argraph.formats import read_graphs
from spacy_argraph.tree_metrics import single_tree, tree_metrics


def pipeline(lang, **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("argument_graph", config={"builder": "discourse"} | config)
    return nlp


def links(text, lang="en"):
    """Each unit's link, such as "+0" or "-2". Units are in brackets, or else are sentences."""
    nlp = pipeline(lang, given_spans="adus" if "[" in text else None)
    doc = nlp.make_doc(re.sub(r"[\[\]]", "", text))
    units = enumerate(re.finditer(r"\[.*?\]", text))
    doc.spans["adus"] = [doc.char_span(m.start() - 2 * i, m.end() - 2 * i - 2) for i, m in units]
    graph = nlp(doc)._.argument_graph
    signs = {"support": "+", "attack": "-"}
    found = {r.source: f"{signs[r.label]}{graph.index(r.target)}" for r in graph.relations}
    return " ".join(found.get(c, "root") for c in graph.components)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ferry is cheap. It is also fast. Therefore we should keep it.", "+2 +2 root"),
        ("We should keep the ferry. Admittedly, it loses money. But so do roads.", "root -0 -1"),
        ("We should keep the ferry. It loses money. However, so do roads.", "root -0 -1"),
        ("We should keep the ferry. Although it is slow, it is cheap.", "root +0"),
        ("[Keep the ferry]. [It is vital], because [the clinic is over there].", "root +0 +1"),
        ("Although [it is slow] and [it smells], [we should keep the ferry].", "-2 -2 root"),
        (
            "Should we keep the ferry?\n\nThe island has one boat. I believe it must stay.\n\n"
            "First, it is cheap. A ticket costs a pound. Children ride free.\n\n"
            "Nurses use it. Patients do too. Thus it saves lives.",
            "+2 +2 root +2 +3 +3 +8 +8 +2",
        ),
        (
            "Why we should act\n\nThe ferry has to stay. It is cheap. People like it.",
            "+1 root +1 +1",
        ),
    ],
)
def test_english(text, expected):
    assert links(text) == expected


def test_german():
    text = "Die Fähre ist zwar teuer. Doch Straßen kosten mehr. Deshalb sollte sie bleiben."
    assert links(text, "de") == "-2 -0 root"


def test_a_language_without_cues_goes_by_position():
    text = "De pont blijft.\n\nHij is nuttig. Scholieren nemen hem. Verplegers ook."
    assert links(text, "nl") == "root +0 +1 +1"


def test_the_default_needs_no_encoder():
    nlp = pipeline("en")
    graph = nlp("We should keep the ferry. Critics call it slow.")._.argument_graph
    assert graph.unanswered() == [graph.components[1]]
    assert nlp.get_pipe("argument_graph").embeddings == "none"


@pytest.mark.parametrize(
    ("lead_in", "text", "kinds"),
    [
        ("", "So it stays.", {"conclusion"}),
        ("", "It is so slow.", set()),
        ("", "So far it runs.", set()),
        ("", "For example, it floats.", {"example"}),
        ("", "And yet it floats.", {"addition", "contrast"}),
        ("", "It is,\nHOWEVER, slow.", {"contrast"}),
        ("", "That’s why it stays.", {"conclusion"}),
        ("", "Of course it is slow, but it floats.", set()),
        ("It stays because ", "it floats", {"reason"}),
        ("Although it is slow, ", "it floats", set()),
    ],
)
def test_cues(lead_in, text, kinds):
    assert find_cues(lead_in, text, "en", alone=True) == kinds


def test_cue_files_have_the_same_kinds_and_no_phrase_twice():
    folder = files("spacy_argraph.builders").joinpath("cues")
    english = tomllib.loads(folder.joinpath("en.toml").read_text(encoding="utf-8"))
    for file in folder.iterdir():
        kinds = tomllib.loads(file.read_text(encoding="utf-8"))
        assert kinds.keys() <= english.keys()
        assert {place for k in kinds.values() for place in k} <= {"opening", "anywhere", "clause"}
        cues = [tuple(split_words(c)) for k in kinds.values() for cs in k.values() for c in cs]
        assert len(cues) == len(set(cues))


OPENERS = ["", "but", "although", "because", "so", "and", "I think", "for example", "ferry", "?"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(st.tuples(st.sampled_from(OPENERS), st.integers(0, 2)), min_size=1, max_size=9),
    root=st.none() | st.integers(0, 8),
)
def test_any_units_give_one_tree(rows, root):
    units, sentence, paragraph = [], 0, 0
    for text, gap in rows:
        sentence, paragraph = sentence + (gap > 0), paragraph + (gap > 1)
        units.append(Unit(text, "", text[-1:], sentence, paragraph))
    root = None if root is None else root % len(units)
    parents, attacks = discourse(units, None, "en", root)
    tree = nx.DiGraph([(p, i) for i, p in enumerate(parents) if p is not None])
    tree.add_nodes_from(range(len(units)))
    assert nx.is_arborescence(tree)
    assert root in (None, parents.index(None))
    assert not attacks[parents.index(None)]


@pytest.mark.parametrize(
    ("path", "least"), [("microtexts/en", 0.50), ("essays/brat-project-final.zip", 0.42)]
)
def test_jaccard_on_the_public_corpora(corpora, path, least):
    nlp = pipeline("en", given_spans="argument_components")
    gold = [single_tree(graph) for graph in read_graphs(corpora / path)]
    predicted = [nlp(to_doc(nlp, graph))._.argument_graph for graph in gold]
    assert tree_metrics(gold, predicted, paper_edit=False)["jaccard"] >= least
