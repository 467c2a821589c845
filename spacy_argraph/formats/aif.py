"""The Argument Interchange Format, as AIFdb serves it."""

from collections.abc import Iterator
from typing import Any

from ..graph import ArgumentGraph
from . import records
from .files import File, source_text, stem
from .options import Options
from .schemes import DIALOGUE, UNTYPED, by_id, kind, to_links
from .units import from_statements, structural_labels

_SCHEMES = {
    "support": ("RA", "Default Inference"),
    "attack": ("CA", "Default Conflict"),
    "rephrase": ("MA", "Default Rephrase"),
    "preference": ("PA", "Default Preference"),
    UNTYPED: ("", "Unknown"),  # as arguebuf writes it
}
_LABELS = {code: label for label, (code, _) in _SCHEMES.items()}
_PLAIN_NAMES = {name for _, name in _SCHEMES.values()} | {*_LABELS, "Default"}


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record = records.read_object(file)
    source = record.get("text") or source_text(file)
    with records.located(file), records.expecting("an AIF graph"):
        graph = to_graph(record, source, str(record.get("id") or stem(file)), options)
    yield graph


def to_graph(
    record: dict[str, Any], source: str | None, name: str, options: Options
) -> ArgumentGraph:
    nodes = by_id(record["nodes"], "nodeID")
    statements = {key: node["text"] for key, node in nodes.items() if node["type"] == "I"}
    dialogue = {key for key, node in nodes.items() if node["type"] in DIALOGUE}
    schemes = {
        key: (_LABELS.get(node["type"], node["type"]),)
        for key, node in nodes.items()
        if key not in statements and key not in dialogue
    }
    names = (nodes[key].get("scheme") or nodes[key].get("text", "") for key in schemes)
    options.note("scheme names left out", sum(name not in _PLAIN_NAMES for name in names))
    options.note("dialogue nodes left out", len(dialogue))
    edges = ((str(edge["fromID"]), str(edge["toID"])) for edge in record["edges"])
    links = to_links(statements, schemes, filter(dialogue.isdisjoint, edges), options)
    return from_statements(list(statements.values()), links, source, options, id=name)


def dumps(graph: ArgumentGraph, options: Options) -> str:
    nodes = [
        {"nodeID": str(i), "text": c.text, "type": "I"} for i, c in enumerate(graph.components, 1)
    ]
    edges: list[dict[str, str | None]] = []
    links = [(graph.index(r.source), graph.index(r.target)) for r in graph.relations]
    for relation, (source, target) in zip(graph.relations, links, strict=True):
        code, name = _SCHEMES[kind(graph, relation)]
        options.note("relation labels reduced to their kind", _LABELS[code] != relation.label)
        scheme = len(nodes) + 1
        nodes.append({"nodeID": str(scheme), "text": name, "type": code})
        for start, end in ((source + 1, scheme), (scheme, target + 1)):
            ends = {"fromID": str(start), "toID": str(end), "formEdgeID": None}
            edges.append({"edgeID": str(len(edges) + 1), **ends})
    implied = zip(graph.components, structural_labels(len(graph.components), links), strict=True)
    options.note("component labels left out", sum(c.label != label for c, label in implied))
    options.cannot_hold(graph, "offsets", "scores", "meta fields")
    # "id" and "text" are additions, which other readers pass over.
    record = {"id": graph.id, "text": graph.text, "nodes": nodes, "edges": edges, "locutions": []}
    return records.dumps(record, indent=2) + "\n"
