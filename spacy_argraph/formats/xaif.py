"""xAIF, as OVA 3 saves it: an AIF graph with the analysed text."""

from collections.abc import Iterator

from ..graph import ArgumentGraph
from .aif import to_graph
from .files import File, source_text, stem
from .options import Options
from .records import expecting, located, read_object
from .schemes import plain_text


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record, beside = read_object(file), source_text(file)
    with located(file), expecting("an xAIF graph"):
        text = record.get("text") or ""
        source = plain_text(text["txt"] if isinstance(text, dict) else text) or beside
        graph = to_graph(record["AIF"], source, stem(file), options)
    yield graph
