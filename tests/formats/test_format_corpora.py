"""The published counts of the corpora, and round trips of all of them."""

import csv
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from format_samples import outline, round_trip, spans_and_links

from spacy_argraph.formats import read_graphs

ESSAYS = "essays/brat-project-final.zip"


@cache
def load(path, **options):
    return list(read_graphs(path, **options))


def counts(graphs):
    components = Counter(c.label for g in graphs for c in g.components)
    return components, Counter(r.label for g in graphs for r in g.relations)


@pytest.mark.parametrize(
    ("folder", "merged", "sizes", "labels"),
    [
        ("cdcp/train", False, (581, 3906, 1099), {}),
        ("cdcp/test", False, (150, 1026, 324), {}),
        ("cdcp/train", True, (581, 3806, 1081), {}),
        ("cdcp/test", True, (150, 973, 272), {"evidence": 7}),
        (
            "abstrct/test",
            False,
            (100, 686, 424),
            {"Support": 364, "Partial-Attack": 44, "Attack": 16},
        ),
        ("microtexts/en", False, (112, 576, 464), {"attack": 174}),
        ("microtexts/de", False, (112, 576, 464), {"attack": 174}),
    ],
)
def test_counts(corpora, folder, merged, sizes, labels):
    graphs = load(corpora / folder, merged=merged)
    components, links = counts(graphs)
    assert (len(graphs), components.total(), links.total()) == sizes
    assert labels.items() <= links.items()
    assert [g.id for g in graphs] == sorted(g.id for g in graphs)
    assert all(c.text == c.text.strip() for g in graphs for c in g.components)


def test_essay_counts(corpora):
    rows = (corpora / "essays/train-test-split.csv").read_text().splitlines()
    split = dict(csv.reader(rows, delimiter=";"))

    def part(name, **options):
        return counts([g for g in load(corpora / ESSAYS, **options) if split[g.id] == name])

    components, links = part("TRAIN", stances=False)
    assert (components.total(), links.total(), links["attacks"]) == (4823, 3023, 177)
    components, links = part("TEST", stances=False)
    assert components == {"MajorClaim": 153, "Claim": 304, "Premise": 809}
    assert (links.total(), links["attacks"]) == (809, 42)
    _, links = part("TEST")
    assert (links.total(), links["attacks"]) == (1113, 92)


def test_aif_microtexts_are_the_same_graphs_as_the_xml(corpora):
    xml = {g.text: g for g in load(corpora / "microtexts/en", merged=False)}
    graphs = load(corpora / "microtexts-aif")
    assert len(graphs) == 110
    assert not any("source_text" in g.meta for g in graphs)

    def unordered(graph):
        return [sorted(part) for part in outline(graph)]

    # AIFdb's copies of these three have other boundaries or links.
    different = [g.id for g in graphs if unordered(g) != unordered(xml[g.text])]
    assert different == ["nodeset6385", "nodeset6429", "nodeset6455"]


def test_aifdb_keeps_statements_and_links(corpora):
    graphs = {g.id: g for g in load(corpora / "aifdb")}
    assert [len(g.components) for g in graphs.values()] == [7, 8, 8, 10, 16, 13, 17, 14]
    assert counts([graphs["qt30-nodeset23802"]])[1] == {"support": 4, "rephrase": 4, "attack": 1}


@pytest.mark.parametrize("format", ["jsonl", "spacy", "arguebuf", "brat", "aif"])
@pytest.mark.parametrize(
    "name", [ESSAYS, "cdcp", "abstrct", "microtexts/en", "microtexts/de", "microtexts-aif", "aifdb"]
)
def test_round_trips(corpora, tmp_path, name, format):
    if format == "arguebuf":
        pytest.importorskip("arguebuf")
    originals = sorted(load(corpora / name), key=lambda g: g.id)
    if format in ("spacy", "arguebuf"):  # slow to write
        originals = originals[:: 1 + len(originals) // 40]
    again = round_trip(originals, tmp_path, format)
    assert [g.id for g in again] == [g.id for g in originals]
    for a, b in zip(originals, again, strict=True):
        if format == "aif":  # no offsets, so a wording that occurs twice may move
            assert b.text == a.text or b.meta["source_text"] == a.text
            assert sorted(c.text for c in a.components) == sorted(c.text for c in b.components)
            assert [(s, a.roles.of_relation(r), t) for s, r, t in outline(a)[1]] == [
                (s, b.roles.of_relation(r), t) for s, r, t in outline(b)[1]
            ]
        elif format == "brat":
            assert (spans_and_links(a), outline(a)) == (spans_and_links(b), outline(b))
        else:
            assert a == b


def test_the_open_corpus_is_well_formed():
    graphs = load(Path(__file__).parents[2] / "corpus" / "texts")
    assert len({g.id for g in graphs}) == len(graphs) > 1000
    assert all(len(g.relations) == len(g.components) - len(g.major_claims) for g in graphs)
