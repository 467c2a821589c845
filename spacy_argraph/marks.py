"""The fields that `parse` writes into a document's meta."""

from dataclasses import replace

from .graph import ArgumentGraph

PIPELINE, EMPTY, ERROR = MARKS = ("pipeline", "empty", "error")


def marked(graph: ArgumentGraph, mark: str, value: object) -> ArgumentGraph:
    return replace(graph, meta={**graph.meta, mark: value})


def unmarked(graph: ArgumentGraph, *marks: str) -> ArgumentGraph:
    return replace(graph, meta={key: v for key, v in graph.meta.items() if key not in marks})


def why_empty(graph: ArgumentGraph) -> str:
    """What to show for a document without components."""
    if graph.meta.get(ERROR):
        return "not parsed"
    return "no argument found" if graph.text.strip() else "empty text"
