"""A discussion as Kialo exports it in plain text."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .arguebuf import load
from .files import File, stem
from .options import Options
from .records import expecting, located
from .text import read_text

_SOURCES = re.compile(r"\n\nSources:\n(?=\s*\[1\])")


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    text = re.sub(r"\r\n?", "\n", read_text(file)).strip()
    discussion, *sources = _SOURCES.split(text, maxsplit=1)
    title, _, claims = discussion.partition("\n")
    options.note("links' addresses left out", claims.count("](http"))
    with located(file), expecting("a Kialo discussion"):
        if re.search(r"^(?:[2-9]|\d\d+)\.(?:\d+\.)+ (?:Pro|Con): ", claims, flags=re.M):
            raise ArgraphError("Only a discussion whose claims all stand below '1.' is read.")
        graph = load("kialo", io.StringIO(f"{title}\n\n{claims.lstrip()}"), stem(file), options)
    yield replace(graph, meta={**graph.meta, "sources": sources[0].strip()}) if sources else graph
