"""The viewer: one HTML file that holds its documents, styles and script.

The first document stands in the page as it is. Where there are more, all of them follow in
compressed packs, which the browser passes over until one is opened or searched.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import Any, TextIO

from markupsafe import Markup

from ..graph import ArgumentGraph, Component
from .drawing import draw
from .outline import outline
from .steps import SLIDER, Steps
from .templates import TEMPLATES, printable

DRAWING_WIDTH = 440  # legible when shrunk to a phone's width
PACK_SIZE = 1_000_000  # characters, before compression
PREVIEW = 240  # characters of a major claim in the list


def write_html(graphs: Iterable[ArgumentGraph], stream: TextIO) -> None:
    """Write the viewer for any number of graphs, holding only a pack of them at a time."""
    rest = iter(graphs)
    head = list(islice(rest, 2))
    many = len(head) > 1
    page = TEMPLATES.get_template("page.html").generate(
        title=head[0].id if len(head) == 1 else None,
        first=_view(head[0], 1, Steps(head[0], SLIDER)) if head else None,
        many=many,
        packs=_packs(chain(head, rest)) if many else (),
        last_step=len(SLIDER) - 1,
    )
    for part in page:  # as ASCII, which is right whatever the stream's encoding
        stream.write(part.encode("ascii", "xmlcharrefreplace").decode())


def _packs(graphs: Iterable[ArgumentGraph]) -> Iterator[dict[str, Any]]:
    """Runs of documents: their entries in the list, what a search reads, and their markup."""
    numbered = enumerate(graphs, 1)
    while True:
        entries, texts, views, size = [], [], [], 0
        for number, graph in numbered:
            steps = Steps(graph, SLIDER)
            entries.append(_entry(graph, number, steps))
            fields = map(_plain, graph.meta.values())
            texts.append(printable(" ".join([_name(graph, number), *fields, graph.text])))
            views.append(_view(graph, number, steps))
            if (size := size + len(views[-1])) > PACK_SIZE:
                break
        if not entries:
            return
        yield {"entries": entries, "texts": _compress(texts), "views": _compress(views)}


def _compress(strings: Sequence[str]) -> str:
    return b64encode(zlib.compress(json.dumps(strings, ensure_ascii=False).encode())).decode()


def _entry(graph: ArgumentGraph, number: int, steps: Steps) -> tuple[str, str, bool, list[int]]:
    """A name, the major claim or else the opening words, which it is, and the unsupported."""
    claim = graph.major_claim
    preview = " ".join((claim or graph).text.split())
    preview = preview if len(preview) <= PREVIEW else preview[:PREVIEW] + "…"
    name = printable(_name(graph, number))
    return name, printable(preview), claim is not None, steps.counts("unsupported")


def _view(graph: ArgumentGraph, number: int, steps: Steps) -> Markup:
    nodes = outline(graph)
    view = TEMPLATES.get_template("document.html").render(
        graph=graph,
        name=_name(graph, number),
        fields=[(str(key), _plain(value)) for key, value in graph.meta.items()],
        labels=dict.fromkeys(c.label for node in nodes for c in node.statements),
        stretches=_stretches(graph),
        numbers={c: node.number for node in nodes for c in node.statements},
        steps=steps,
        drawing=Markup(draw(graph, nodes, steps, DRAWING_WIDTH, styled=False)),
    )
    return Markup(view)


def _stretches(graph: ArgumentGraph) -> Iterator[tuple[int, int, list[Component]]]:
    """The text cut at every component's edge, and the components over each stretch.

    Cutting here keeps offsets away from JavaScript, which counts characters otherwise.
    """
    edges = {edge for c in graph.components for edge in (c.start_char, c.end_char)}
    waiting = sorted(graph.components, key=lambda c: (-c.start_char, c.end_char))
    over: list[Component] = []
    for start, end in pairwise(sorted(edges | {0, len(graph.text)})):
        over = [c for c in over if c.end_char > start]
        while waiting and waiting[-1].start_char == start:
            over.append(waiting.pop())
        yield start, end, over


def _name(graph: ArgumentGraph, number: int) -> str:
    return str(graph.id or f"Document {number}")


def _plain(value: object) -> str:
    """A meta field's value as a reader would write it."""
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_plain(inner)}" for key, inner in value.items())
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return "" if value is None else str(value)
