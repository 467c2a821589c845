"""Argdown: a section for each document, and below each statement the ones that bear on it."""

import re
from collections.abc import Iterable
from typing import TextIO

from ..graph import ArgumentGraph
from .display import incoming, one_line, statements
from .options import Options

_SIGNS: dict[str | None, str] = {"support": "+", "attack": "-"}
# Besides the usual marks, ".A." and ":smile:" are short codes and "--" draws an inference line.
_SYNTAX = re.compile(r"[\\@#*_\[\]<>{}/=]|[.:](?=\S)|-(?=-)")


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    for number, graph in enumerate(graphs, 1):
        options.cannot_hold(graph, "unmarked texts", "meta fields")
        stream.writelines(f"{block}\n\n" for block in _blocks(graph, number, options))
        stream.flush()


def _blocks(graph: ArgumentGraph, number: int, options: Options) -> Iterable[str]:
    yield f"# {_escape(graph.id or '') or f'document {number}'}"
    nodes, links = statements(graph), incoming(graph)
    # Statements with one title are one node, across all the documents of a file.
    titles = {node: f"[{_word(node.label)} {number}.{graph.index(node) + 1}]" for node in nodes}
    for node in sorted(nodes, key=lambda c: c.label not in graph.roles.thesis):
        blocks = []
        for c in nodes[node]:
            score = "" if c.score is None else f", score: {c.score}"
            data = f"{{start: {c.start_char}, end: {c.end_char}{score}}}"
            blocks.append(f"{titles[node]}: {_escape(c.text) or '…'} {data}")
            options.note("labels respelt", _word(node.label) != c.label)
        for r in links[node]:
            role = graph.roles.of_relation(r.label)
            if graph.node(r.source) == node:  # Argdown's parser can drop these without a word
                options.note("relations of a statement to itself left out")
            elif role in _SIGNS:
                blocks[0] += f"\n  {_SIGNS[role]} {titles[graph.node(r.source)]}"
                options.note("relation labels reduced to their kind", r.label != role)
                options.note("scores left out", r.score is not None)
            else:
                options.note("relations that neither support nor attack left out")
        yield from blocks


def _escape(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", one_line(text))


def _word(label: str) -> str:
    return re.sub(r"[^\w-]|^-", "_", label)
