"""The JSON of OVA, the Online Visualisation of Argument tool, before version 3."""

from collections.abc import Iterator

from ..graph import ArgumentGraph
from .arguebuf import load
from .files import File, stem
from .options import Options
from .records import expecting, located, read_object
from .schemes import DIALOGUE, by_id, plain_text, to_links


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record = read_object(file)
    with located(file), expecting("an OVA analysis"):
        nodes = by_id(record["nodes"], "id")
        ends = [(str(edge["from"]["id"]), str(edge["to"]["id"])) for edge in record["edges"]]
        to_links(nodes, {}, ends, Options())  # refuses a dangling edge, which arguebuf would skip
        dialogue = {key for key, node in nodes.items() if node["type"] in DIALOGUE}
        options.note("dialogue nodes left out", len(dialogue))
        pairs = zip(record["edges"], ends, strict=True)
        record["edges"] = [edge for edge, pair in pairs if dialogue.isdisjoint(pair)]
        analysis = record["analysis"]
        analysis["plain_txt"] = analysis.get("plain_txt") or plain_text(analysis.get("txt") or "")
        graph = load("ova", record, stem(file), options)
    yield graph
