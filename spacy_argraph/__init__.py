"""Argument mining for spaCy: `nlp.add_pipe("argument_graph")`."""

from typing import TYPE_CHECKING, Any

from .annotations import get_graph, set_graph, to_doc
from .errors import ArgraphError
from .graph import ArgumentGraph, Component, Relation
from .roles import Roles

if TYPE_CHECKING:
    from .builders import build_tree

__all__ = [
    "ArgraphError",
    "ArgumentGraph",
    "Component",
    "Relation",
    "Roles",
    "build_tree",
    "get_graph",
    "set_graph",
    "to_doc",
]


def __getattr__(name: str) -> Any:
    # spaCy imports this package at every start-up, so the builders load on first use.
    if name == "build_tree":
        from .builders import build_tree

        return build_tree
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
