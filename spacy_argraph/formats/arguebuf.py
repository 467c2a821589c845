"""arguebuf's JSON. Its `userdata` carries what the format lacks, so nothing is lost."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import ArgraphError, needs_extra
from ..graph import ArgumentGraph
from . import records
from .files import File, stem
from .options import Options
from .schemes import UNTYPED, kind, to_links
from .units import Link, Offsets, from_spans, from_statements, trim

with needs_extra("formats", "Reading or writing arguebuf, OVA and Kialo files"):
    import arguebuf as ab
    from google.protobuf.json_format import ParseError

_KEY = "spacy_argraph"  # its values are JSON strings, as protobuf turns every number into a float
_SCHEMES: dict[str, ab.Scheme] = {
    "support": ab.Support.DEFAULT,
    "attack": ab.Attack.DEFAULT,
    "rephrase": ab.Rephrase.DEFAULT,
    "preference": ab.Preference.DEFAULT,
}
_KINDS = {type(scheme): name for name, scheme in _SCHEMES.items()}


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record = records.read_object(file)
    with records.located(file), records.expecting("an arguebuf graph"):
        nodes = record.get("nodes", {})
        edges = [(edge["source"], edge["target"]) for edge in record.get("edges", {}).values()]
        to_links(nodes, {}, edges, Options())  # refuses a dangling edge, which arguebuf would skip
        try:
            loaded = ab.load.dict(record)
        except ParseError as error:
            raise ArgraphError(
                f"This is not an arguebuf graph ({str(error).splitlines()[0]})."
            ) from None
        graph = to_graph(loaded, nodes, edges, stem(file), options)
    yield graph


def load(format: str, content: Any, name: str, options: Options) -> ArgumentGraph:
    """Read another format through arguebuf."""
    loaded = getattr(ab.load, format)(content)
    if loaded.name:
        loaded.userdata["title"] = loaded.name
    edges = [(edge.source.id, edge.target.id) for edge in loaded.edges.values()]
    return to_graph(loaded, loaded.nodes, edges, name, options)


def to_graph(
    loaded: Any, order: Iterable[str], edges: list[tuple[str, str]], name: str, options: Options
) -> ArgumentGraph:
    """`order` and `edges` come from the file, because protobuf's maps have no order."""
    nodes = [loaded.nodes[key] for key in order]
    atoms = {node.id: node for node in nodes if isinstance(node, ab.AtomNode)}
    schemes = {node.id: _relation(node, options) for node in nodes if node.id not in atoms}
    links = to_links(atoms, schemes, edges, options)
    options.note(
        "participants and analysts left out", len(loaded.participants) + len(loaded.analysts)
    )
    options.note("nodes' userdata left out", sum(bool(n.userdata.keys() - {_KEY}) for n in nodes))

    text, starts = "", {}
    for key, resource in sorted(loaded.resources.items()):
        text += "\n\n" * bool(text)
        starts[key] = len(text)
        text += resource.plain_text
    own = _own(loaded)
    meta = {key: value for key, value in loaded.userdata.items() if key != _KEY} | own.get(
        "meta", {}
    )
    name = own.get("id") or name
    spans = _references(list(atoms.values()), text, starts)
    details = [_own(atom) for atom in atoms.values()]
    if spans is not None and own and all(details):
        components = [d | {"start": a, "end": b} for d, (a, b) in zip(details, spans, strict=True)]
        fields = ("source", "target", "label", "score")
        relations = [dict(zip(fields, link, strict=False)) for link in links]
        parts = {"id": name, "text": text, "components": components, "relations": relations}
        return ArgumentGraph.from_dict(own | parts | {"meta": meta})
    thesis = list(atoms).index(loaded.major_claim.id) if loaded.major_claim else None
    statements = [atom.plain_text for atom in atoms.values()]
    if spans is None:
        return from_statements(statements, links, text, options, thesis=thesis, id=name, meta=meta)
    reworded = sum(
        text[a:b].split() != s.split() for (a, b), s in zip(spans, statements, strict=True)
    )
    options.note("reworded statements replaced by their source text", reworded)
    return from_spans(
        text, [trim(text, *span) for span in spans], links, thesis, id=name, meta=meta
    )


def _own(item: Any) -> dict[str, Any]:
    return records.parse_object(item.userdata.get(_KEY, "{}"))


def _relation(node: Any, options: Options) -> Link:
    """A scheme node's label and score. What was written beside it counts until it is edited."""
    label, own = _KINDS.get(type(node.scheme), UNTYPED), _own(node)
    options.note("scheme names left out", node.scheme is not None and node.scheme.name != "DEFAULT")
    return (own["label"], own["score"]) if own.get("kind") == label else (label,)


def _references(atoms: list[Any], text: str, starts: dict[str, int]) -> list[Offsets] | None:
    """Where each statement stands in the text, if each rightly names a place of its own."""
    spans = []
    for reference in (atom.reference for atom in atoms):
        if not (reference and reference.resource and reference.plain_text):
            return None
        start = starts[reference.resource.id] + (reference.offset or 0)
        if start < 0 or not text.startswith(reference.plain_text, start):
            return None
        spans.append((start, start + len(reference.plain_text)))
    return spans if len(set(spans)) == len(spans) else None


def dumps(graph: ArgumentGraph, options: Options) -> str:
    def own(record: dict[str, Any], *keys: str) -> dict[str, str]:
        return {_KEY: records.dumps({key: record[key] for key in keys if key in record})}

    record = graph.to_dict()
    result: ab.Graph[str] = ab.Graph()
    result.userdata = own(record, "id", "meta", "roles")
    resource = ab.Resource(graph.text, title=graph.id, _id="text")
    result.add_resource(resource)
    atoms = {}
    for i, (c, details) in enumerate(zip(graph.components, record["components"], strict=True), 1):
        reference = ab.Reference(resource, c.start_char, c.text)
        userdata = own(details, "label", "score", "section")
        atoms[c] = ab.AtomNode(c.text, reference, userdata=userdata, id=f"c{i}")
        result.add_node(atoms[c])
    for i, (r, details) in enumerate(zip(graph.relations, record["relations"], strict=True), 1):
        userdata = own(details | {"kind": kind(graph, r)}, "kind", "label", "score")
        scheme = ab.SchemeNode(_SCHEMES.get(kind(graph, r)), userdata=userdata, id=f"r{i}")
        result.add_edge(ab.Edge(atoms[r.source], scheme, id=f"r{i}-premise"))
        result.add_edge(ab.Edge(scheme, atoms[r.target], id=f"r{i}-conclusion"))
    if graph.major_claim:
        result.major_claim = atoms[graph.major_claim]
    # The same graph should give the same file: in order, and without the time of writing.
    dumped = ab.dump.dict(result)
    del dumped["metadata"]
    for part in ("nodes", "edges", "resources"):
        items = {key: dumped[part][key] for key in getattr(result, part)}
        dumped[part] = {
            key: {k: v for k, v in item.items() if k != "metadata"} for key, item in items.items()
        }
    return records.dumps(dumped, indent=2) + "\n"
