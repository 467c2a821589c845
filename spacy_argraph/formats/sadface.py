"""SADFace, the Simple Argument Description Format."""

from collections.abc import Iterator

from ..graph import ArgumentGraph
from .files import File, source_text, stem
from .options import Options
from .records import expecting, located, read_object
from .schemes import by_id, to_links
from .units import from_statements

# Any other name is that of an argumentation scheme, and so a kind of support.
_LABELS = {name: name for name in ("support", "attack", "rephrase", "preference")}
_LABELS["conflict"] = "attack"


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record, source = read_object(file), source_text(file)
    with located(file), expecting("a SADFace document"):
        statements, schemes = {}, {}
        for key, node in by_id(record["nodes"], "id").items():
            if node["type"] == "atom":
                statements[key] = node["text"]
            else:
                name = "conflict" if node["type"] == "conflict" else node["name"].lower()
                schemes[key] = (_LABELS.get(name, "support"),)
                options.note("scheme names left out", name not in _LABELS)
            options.note("nodes' metadata left out", any((node.get("metadata") or {}).values()))
        edges = [(str(edge["source_id"]), str(edge["target_id"])) for edge in record["edges"]]
        links = to_links(statements, schemes, edges, options)
        meta = record.get("metadata", {}).get("core")
        texts = list(statements.values())
        graph = from_statements(texts, links, source, options, id=stem(file), meta=meta)
    yield graph
