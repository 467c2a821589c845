"""Storing a graph on a `Doc`, and reading it back.

The graph lives in span groups, which survive `DocBin`, `to_json`, `Doc.from_docs` and worker
processes; extension values and a group's `attrs` do not. Each span's `kb_id` holds its score,
and a section's `kb_id` holds the roles. The extensions are getters over these groups.
"""

import json
import struct
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import srsly
from spacy.tokens import Doc, Span

from .errors import ArgraphError
from .graph import ArgumentGraph, Component, Relation
from .layout import Words
from .roles import DEFAULT_ROLES, Roles

if TYPE_CHECKING:
    from spacy.language import Language

COMPONENTS = "argument_components"
SOURCES = "argument_sources"
TARGETS = "argument_targets"
SECTIONS = "argument_sections"
RECORD = "argument_record"  # the key of a document's id and meta in `user_data`
SCORE_DIGITS = 4


def set_graph(doc: Doc, graph: ArgumentGraph) -> None:
    """Store a graph whose components start and end at token boundaries, replacing any other."""

    def span(first: Component, last: Component, label: str, note: str) -> Span:
        found = doc.char_span(first.start_char, last.end_char, label=label, kb_id=note)
        if found is None:
            raise ArgraphError(
                f"The component {first.text!r} does not start and end at token boundaries; "
                "spacy_argraph.to_doc(nlp, graph) splits such tokens."
            )
        return found

    def scored(place: Component, item: Component | Relation) -> Span:
        score = "" if item.score is None else str(round(item.score, SCORE_DIGITS))
        return span(place, place, item.label, score)

    roles = json.dumps(graph.roles.to_dict())
    sections = [list(run) for _, run in groupby(graph.components, lambda c: c.section)]
    doc.spans[COMPONENTS] = [scored(c, c) for c in graph.components]
    doc.spans[SOURCES] = [scored(r.source, r) for r in graph.relations]
    doc.spans[TARGETS] = [scored(r.target, r) for r in graph.relations]
    doc.spans[SECTIONS] = [span(run[0], run[-1], "section", roles) for run in sections]


def get_graph(doc: Doc) -> ArgumentGraph | None:
    """The graph stored on a `Doc`, or None before the pipe has run."""
    if COMPONENTS not in doc.spans:
        return None
    text = doc.text
    sections = _read_group(doc, SECTIONS)
    later_sections = [start for start, *_ in sections[1:]]
    components = {
        (start, end): Component(
            start,
            end,
            text[start:end],
            label,
            _score(note),
            bisect_right(later_sections, start),
            doc,
        )
        for start, end, label, note in sorted(_read_group(doc, COMPONENTS))
    }
    pairs = zip(_read_group(doc, SOURCES), _read_group(doc, TARGETS), strict=True)
    try:
        relations = [
            Relation(components[source[:2]], components[target[:2]], source[2], _score(source[3]))
            for source, target in pairs
        ]
    except (KeyError, ValueError):
        raise ArgraphError(
            f"A relation points at a component that is missing from doc.spans[{COMPONENTS!r}]."
        ) from None
    roles = Roles.from_dict(json.loads(sections[0][3])) if sections else DEFAULT_ROLES
    record = doc.user_data.get(RECORD, {})
    return ArgumentGraph(text, tuple(components.values()), tuple(relations), roles=roles, **record)


def to_doc(nlp: "Language", graph: ArgumentGraph) -> Doc:
    """A new `Doc` that holds the graph, its tokens split wherever a component needs it.

    The id and meta go into `user_data`, which a `DocBin` keeps with `store_user_data=True`.
    """
    doc = nlp.make_doc(graph.text)
    edges = {edge for c in graph.components for edge in (c.start_char, c.end_char)}
    if any(doc.char_span(c.start_char, c.end_char) is None for c in graph.components):
        edges |= {edge for token in doc for edge in (token.idx, token.idx + len(token))}
        words: list[str] = []
        spaces: list[bool] = []
        starts, ends = zip(*((c.start_char, c.end_char) for c in graph.components), strict=True)
        kept = {token.idx for token in doc} | set(starts) | {end - 1 for end in ends}
        for start, end in pairwise(sorted(edges | {len(graph.text)})):
            if graph.text[start:end] == " " and words and not spaces[-1] and start not in kept:
                spaces[-1] = True
            else:
                words.append(graph.text[start:end])
                spaces.append(False)
        doc = Doc(nlp.vocab, words=words, spaces=spaces)
    set_graph(doc, graph)
    if graph.id is not None or graph.meta:
        doc.user_data[RECORD] = {"id": graph.id, "meta": dict(graph.meta)}
    return doc


def given_spans(doc: Doc, key: str) -> list[Span]:
    """The spans that the user supplies as components: sorted, and checked for overlap."""
    if key not in doc.spans:
        raise ArgraphError(
            f"given_spans is {key!r}, but doc.spans has no such key: "
            f"set doc.spans[{key!r}] before the argument_graph pipe runs."
        )
    spans = sorted(doc.spans[key], key=lambda span: (span.start, span.end))
    if not all(len(span) for span in spans):
        raise ArgraphError(f"doc.spans[{key!r}] holds an empty span: remove it.")
    for left, right in pairwise(spans):
        if right.start < left.end:
            raise ArgraphError(
                f"The given spans {left.text!r} and {right.text!r} in doc.spans[{key!r}] overlap."
            )
    return spans


def words_of(doc: Doc) -> Words:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype("int64").reshape(-1, 2).T
    return Words.find(doc.text, starts, starts + lengths)


def detached(graph: ArgumentGraph) -> ArgumentGraph:
    """The same graph with no reference to its `Doc`, so that it can outlive a memory zone."""
    components = {c: replace(c, doc=None) for c in graph.components}
    relations: Iterable[Relation] = (
        replace(r, source=components[r.source], target=components[r.target])
        for r in graph.relations
    )
    return replace(graph, components=tuple(components.values()), relations=tuple(relations))


def _read_group(doc: Doc, key: str) -> list[tuple[int, int, str, str]]:
    """Each span's start and end in characters, label and `kb_id`.

    `retokenize` leaves a group's token indices stale, but its character offsets stay right.
    """
    group = doc.spans.get(key, ())
    try:
        return [(span.start_char, span.end_char, span.label_, span.kb_id_) for span in group]
    except IndexError:  # a stale index lies past the last token, so only the slow way is left
        packed = srsly.msgpack_loads(group.to_bytes())["spans"]
    strings = doc.vocab.strings
    return [
        (start, end, strings[label], strings[note])
        for _, note, label, _, _, start, end in (struct.unpack(">QQQllll", row) for row in packed)
    ]


def _score(note: str) -> float | None:
    return float(note) if note else None


def _components(doc: Doc) -> tuple[Component, ...] | None:
    graph = get_graph(doc)
    return None if graph is None else graph.components


def _relations(doc: Doc) -> tuple[Relation, ...] | None:
    graph = get_graph(doc)
    return None if graph is None else graph.relations


Doc.set_extension("argument_graph", getter=get_graph, force=True)
Doc.set_extension("argument_components", getter=_components, force=True)
Doc.set_extension("argument_relations", getter=_relations, force=True)
