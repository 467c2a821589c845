"""Making a graph from what annotation formats give: loose spans, or statements with no offsets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .options import Options

Link = tuple[Any, ...]  # source, target, label[, score]
Offsets = tuple[int, int]


def trim(text: str, start: int, end: int) -> Offsets:
    """A span without the white space at its ends."""
    if not 0 <= start < end <= len(text):
        raise ArgraphError(
            f"The span {start}-{end} does not lie within the text's {len(text)} characters."
        )
    span = text[start:end]
    if span.isspace():
        raise ArgraphError(f"The span {start}-{end} holds only white space.")
    return end - len(span.lstrip()), start + len(span.rstrip())


def structural_labels(count: int, links: Sequence[Link], thesis: int | None = None) -> list[str]:
    """MajorClaim for the thesis, or else each root; Claim for what links to one or to nothing."""
    sources = {link[0] for link in links}
    if thesis is not None or count == 1:
        theses = {thesis or 0}
    else:
        theses = {link[1] for link in links} - sources
    premises = sources - {link[0] for link in links if link[1] in theses}
    return [
        "MajorClaim" if i in theses else "Premise" if i in premises else "Claim"
        for i in range(count)
    ]


def from_spans(
    text: str,
    spans: Sequence[Offsets],
    links: Sequence[Link],
    thesis: int | None = None,
    **details: Any,
) -> ArgumentGraph:
    """A graph labelled by its structure. Each root is a thesis of its own, not a restatement."""
    labels = structural_labels(len(spans), links, thesis)
    sections, theses = {}, 0
    for i in sorted(range(len(spans)), key=spans.__getitem__):
        theses += labels[i] == "MajorClaim"
        sections[i] = max(theses - 1, 0)
    components = [(*span, labels[i], None, sections[i]) for i, span in enumerate(spans)]
    return ArgumentGraph.build(text, components, links, **details)


def from_statements(
    statements: Sequence[str],
    links: Sequence[Link],
    source: str | None,
    options: Options,
    *,
    thesis: int | None = None,
    id: str,
    meta: Mapping[str, Any] | None = None,
) -> ArgumentGraph:
    """A graph on the source text if every statement is found in it, else on a text made of them."""
    statements, meta = [statement.strip() for statement in statements], dict(meta or {})
    if not all(statements):
        raise ArgraphError("A statement has no text.")
    if source and (found := _find(statements, source)) is not None:
        return from_spans(source, found, links, thesis, id=id, meta=meta)
    if source:
        meta["source_text"] = source
        options.note("source texts moved to meta, as they lack a statement")
    spans, start = [], 0
    for statement in statements:
        spans.append((start, start + len(statement)))
        start += len(statement) + 2
    return from_spans("\n\n".join(statements), spans, links, thesis, id=id, meta=meta)


def _find(statements: Sequence[str], source: str) -> list[Offsets] | None:
    """A place of its own for each statement, however the source is spaced or wrapped."""
    taken = bytearray(len(source))

    def places(statement: str, start: int) -> Iterator[Offsets]:
        pattern = re.compile(r"\s+".join(map(re.escape, statement.split())))
        while match := pattern.search(source, start):
            if taken.find(1, *match.span()) < 0:
                yield match.span()
            start = match.start() + 1

    # Most files list their statements in text order, which settles repeated wordings.
    in_order: list[Offsets] = []
    for statement in statements:
        span = _best(source, places(statement, in_order[-1][1] if in_order else 0))
        if span is None:
            break
        in_order.append(span)
    else:
        return in_order
    # Otherwise longest first, so that a statement which is part of another does not take its place.
    spans = {}
    for i in sorted(range(len(statements)), key=lambda i: -len(statements[i])):
        if (span := _best(source, places(statements[i], 0))) is None:
            return None
        spans[i] = start, end = span
        taken[start:end] = b"\1" * (end - start)
    return [spans[i] for i in range(len(statements))]


def _best(text: str, spans: Iterator[Offsets]) -> Offsets | None:
    """The first span that cuts no word, or else the first."""
    first = None
    for span in spans:
        if not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in span):
            return span
        first = first or span
    return first
