"""Making a graph from what annotation formats give: loose spans, or statements with no offsets."""

import re
from collections.abc import Sequence
from typing import Any

from ..errors import ArgraphError
from ..graph import ArgumentGraph

Link = tuple[Any, ...]  # source, target, label[, score]


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """A span without the white space at its ends."""
    if not 0 <= start < end <= len(text):
        raise ArgraphError(
            f"The span {start}-{end} does not lie within the text's {len(text)} characters."
        )
    span = text[start:end]
    if span.isspace():
        raise ArgraphError(f"The span {start}-{end} holds only white space.")
    return end - len(span.lstrip()), start + len(span.rstrip())


def structural_labels(count: int, links: Sequence[Link]) -> list[str]:
    """MajorClaim for a root, Claim for what links to one or stands alone, Premise for the rest."""
    sources = {link[0] for link in links}
    roots = {link[1] for link in links} - sources if count > 1 else {0}
    claims = {link[0] for link in links if link[1] in roots}
    return [
        "MajorClaim" if i in roots else "Premise" if i in sources and i not in claims else "Claim"
        for i in range(count)
    ]


def from_statements(
    statements: Sequence[str], links: Sequence[Link], source: str | None, **details: Any
) -> ArgumentGraph:
    """A graph on the source text if every statement is found in it, else on a text made of them.

    Each root is a thesis of its own, not a restatement of the others.
    """
    statements = [statement.strip() for statement in statements]
    if not all(statements):
        raise ArgraphError("A statement has no text.")
    spans = _find(statements, source) if source else None
    if source and spans is not None:
        text = source
    else:
        text, spans, start = "\n\n".join(statements), [], 0
        for statement in statements:
            spans.append((start, start + len(statement)))
            start += len(statement) + 2
        if source:
            details["meta"] = {**details.get("meta", {}), "source_text": source}
    labels = structural_labels(len(spans), links)
    sections, theses = {}, 0
    for i in sorted(range(len(spans)), key=spans.__getitem__):
        theses += labels[i] == "MajorClaim"
        sections[i] = max(theses - 1, 0)
    components = [(*span, labels[i], None, sections[i]) for i, span in enumerate(spans)]
    return ArgumentGraph.build(text, components, links, **details)


def _find(statements: Sequence[str], source: str) -> list[tuple[int, int]] | None:
    """A place of its own for each statement, however the source is spaced or wrapped."""
    taken = bytearray(len(source))
    spans = {}
    # Longest first, so that a statement which is part of another does not take its place.
    for i in sorted(range(len(statements)), key=lambda i: -len(statements[i])):
        pattern = r"\s+".join(map(re.escape, statements[i].split()))
        places = (match.span() for match in re.finditer(pattern, source))
        free = [(a, b) for a, b in places if taken.find(1, a, b) < 0]
        if not free:
            return None
        spans[i] = start, end = min(free, key=lambda span: _cuts_a_word(source, span))
        taken[start:end] = b"\1" * (end - start)
    return [spans[i] for i in range(len(statements))]


def _cuts_a_word(text: str, span: tuple[int, int]) -> bool:
    return any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in span)
