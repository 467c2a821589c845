"""The XML of the argumentative microtexts (Peldszus and Stede 2016)."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .files import File, source_text, stem
from .options import Options
from .records import expecting, located
from .text import read_text
from .units import Link, from_statements

_LABELS = {"sup": "support", "exa": "support", "reb": "attack", "und": "attack"}


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    content = read_text(file)
    source = source_text(file)
    with located(file), expecting("a microtext graph"):
        try:
            root = fromstring(content)
        except DefusedXmlException:
            raise ArgraphError("XML that declares entities is not read.") from None
        except ParseError as error:
            raise ArgraphError(f"This is not valid XML ({error}).") from None
        if root.tag != "arggraph":
            raise ArgraphError(f"Expected the microtexts' <arggraph>, not <{root.tag}>.")
        segments = {edu.attrib["id"]: (edu.text or "").strip() for edu in root.iter("edu")}
        edges = {edge.attrib["id"]: edge.attrib for edge in root.iter("edge")}
        units = _units(root, segments)
        links = _links(edges, {name: i for i, name in enumerate(units)})
        types = [edge["type"] for edge in edges.values()]
        options.note("links to a link moved to its source", types.count("und"))
        options.note("linked premises separated", types.count("add"))
        graph = from_statements(
            list(units.values()),
            links,
            source or " ".join(segments.values()),
            options,
            id=stem(file),
            meta={key: value for key, value in root.attrib.items() if key != "id"},
        )
    yield graph


def _units(root: Element, segments: dict[str, str]) -> dict[str, str]:
    """Each unit's text: that of its segments, which may reach it through a joint."""
    parents = {
        e.attrib["src"]: e.attrib["trg"] for e in root.iter("edge") if e.get("type") == "seg"
    }
    parts = defaultdict(list)
    for name, text in segments.items():
        if name in parents:
            parts[parents.get(parents[name], parents[name])].append(text)
    return {name: " ".join(texts) for name, texts in parts.items()}


def _links(edges: dict[str, dict[str, str]], index: dict[str, int]) -> list[Link]:
    """An undercut attacks its edge's source; a linked premise does what its partner does."""
    links = []
    for name, edge in edges.items():
        if edge["type"] == "seg":
            continue
        partner, seen = edge, set()
        while partner["type"] == "add":
            if partner["trg"] in seen:
                raise ArgraphError(f"The linked premises from edge {name} form a cycle.")
            seen.add(partner["trg"])
            partner = edges[partner["trg"]]
        if partner["type"] not in _LABELS:
            raise ArgraphError(f"Edge {name} has the unknown type {partner['type']!r}.")
        target = edges[partner["trg"]]["src"] if partner["trg"] in edges else partner["trg"]
        links.append((index[edge["src"]], index[target], _LABELS[partner["type"]]))
    return links
