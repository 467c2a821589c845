"""Graphs and strategies that the format tests share."""

import json

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from spacy_argraph import ArgumentGraph
from spacy_argraph.formats import read_graphs, write_graphs

quick = settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)

AWKWARD = [
    "</script><b>bold</b> &amp; &#65;",
    'She said "no" \\ \\n \\N and left\\',
    "[x]: <a> @[y] #tag *one* __two__ {k: v}",
    "=HYPERLINK(1), +1",
    "// a /* b */ <!-- c --> -- d ---- (1) === e ===",
    ".A. :smile: [text](address) ->",
    "- café 😀 ≥ £20",
]


def make(units, links=(), id="doc", **details):
    """A graph from (text, label[, score[, section]]) units, joined by ". "."""
    text, components = "", []
    for unit, *rest in units:
        components.append((len(text), len(text) + len(unit), *rest))
        text += unit + ". "
    return ArgumentGraph.build(text.rstrip(), components, links, id=id, **details)


FERRY = make(
    [
        ("The ferry loses money", "Claim", 0.8),
        ("So does every road", "Premise", 0.7),
        ("Keep the ferry", "MajorClaim", 0.97),
        ("It is the only way to the café", "Claim", 0.91),
        ("The ferry must stay", "MajorClaim", 0.6),
    ],
    [(0, 2, "attack", 0.75), (1, 0, "attack", 0.5), (3, 4, "support", 0.95)],
    id="ferry",
    meta={"town": "Skye"},
)
HOSTILE = make(
    [(text, "Claim") for text in AWKWARD],
    [(i, 0, "support" if i % 2 else "attack") for i in range(1, len(AWKWARD))],
    id='a "b" \\ #c [d]',
)
EMPTY = ArgumentGraph("", id="empty")

wordings = (
    st.text("ab é😀\n\r\t\x0c\x85\u2028\xa0\"'\\[]<>{}#*_@:.=+-/&;,()|", min_size=1, max_size=12)
    .map(str.strip)
    .filter(bool)
)


@st.composite
def graphs(draw):
    """Any graph: restated theses, several targets, cycles, loops and untyped links."""
    scores = st.none() | st.sampled_from([0.0, 0.25, 1.0])
    labels = st.sampled_from(["MajorClaim", "Claim", "Premise"])
    units = draw(st.lists(st.tuples(wordings, labels, scores), max_size=6))
    ends = st.integers(0, max(len(units) - 1, 0))
    link = st.tuples(ends, ends, st.sampled_from(["support", "attack", "link"]), scores)
    links = draw(st.lists(link, max_size=8)) if units else []
    return make(units, links, meta=draw(st.sampled_from([{}, {"n": 3, "tags": ["x", None]}])))


def outline(graph):
    """Components and relations by their text, without scores."""
    return (
        [(c.text, c.label) for c in graph.components],
        [(r.source.text, r.label, r.target.text) for r in graph.relations],
    )


def spans_and_links(graph):
    return (
        graph.text,
        [(c.start_char, c.end_char) for c in graph.components],
        [
            (graph.index(r.source), graph.index(r.target), graph.roles.of_relation(r.label))
            for r in graph.relations
        ],
    )


def round_trip(originals, folder, format):
    path = folder / (f"out.{format}" if format in ("jsonl", "spacy") else format)
    write_graphs(originals, path, format)
    return list(read_graphs(path))


def read_one(path, content=None, **options):
    if content is not None:
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_bytes(text.encode())
    (graph,) = list(read_graphs(path, **options))
    return graph
