"""GraphML, through networkx: all documents in one graph, as Gephi and yEd expect."""

import io
import json
import re
from collections.abc import Iterable
from typing import Any, TextIO

import networkx as nx

from ..graph import ArgumentGraph
from .options import Options

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    def attributes(item: object, *names: str, **more: Any) -> dict[str, Any]:
        values = {name: getattr(item, name) for name in names} | more
        for name, value in values.items():
            if isinstance(value, str):
                values[name], count = _NOT_XML.subn("\ufffd", value)
                options.note("control characters replaced", count)
            elif name == "score" and value is not None:
                values[name] = float(value)
        return {name: value for name, value in values.items() if value is not None}

    result, documents, edges = nx.MultiDiGraph(), [], 0
    for number, graph in enumerate(graphs, 1):
        record, first = graph.to_dict(), len(result)
        record["id"] = graph.id or f"document {number}"
        documents.append({k: v for k, v in record.items() if k not in ("components", "relations")})
        fields = ("text", "start_char", "end_char", "label", "score", "section")
        for i, c in enumerate(graph.components, first):
            result.add_node(i, **attributes(c, *fields, document=record["id"]))
        for r in graph.relations:
            ends = first + graph.index(r.source), first + graph.index(r.target)
            result.add_edge(*ends, key=f"r{edges}", **attributes(r, "label", "score"))
            edges += 1
    result.graph["documents"] = json.dumps(documents)
    xml = io.BytesIO()
    nx.write_graphml_xml(result, xml)
    stream.write(xml.getvalue().decode().replace("\r", "&#13;"))  # parsers drop a bare one
