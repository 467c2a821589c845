"""The open corpus's inline markup: `=== id | genre`, then text with `[2 +1|components]`.

A component's type follows from its place in the tree, unless it is named: `[2 fact reason:1|text]`.
"""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .files import File
from .options import Options
from .text import read_text
from .units import trim

_HEADER = re.compile(r"=== (\S+) \| (\S.*)")
_MARK = re.compile(
    r"\[(?P<number>\d{1,9}) "
    r"(?P<role>M|[+-]\d{1,9}|(?P<type>[^\W\d]\w+)(?: \w+:\d{1,9})*)"
    r"\|(?P<text>[^\[\]\n]*)\]|[\[\]]"
)
_LINK = re.compile(r"(?:([+-])| (\w+):)(\d+)")
_SIGNS = {"+": "support", "-": "attack"}


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    content = re.sub(r"\r\n?", "\n", read_text(file))
    before, *parts = re.split(r"^(===.*)", content, flags=re.M)
    line = 1 + before.count("\n")
    if before.strip():
        raise ArgraphError(f"{file}, line 1: The first text needs a header, '=== id | genre'.")
    seen = set()
    for header, body in zip(parts[::2], parts[1::2], strict=True):
        match = _HEADER.fullmatch(header.rstrip())
        if not match:
            raise ArgraphError(f"{file}, line {line}: A header must read '=== id | genre'.")
        if match[1] in seen:
            raise ArgraphError(f"{file}, line {line}: The id {match[1]!r} is used twice.")
        seen.add(match[1])
        blank_lines = body[: len(body) - len(body.lstrip())].count("\n")
        yield _parse(body.strip(), match[1], match[2], file, line + blank_lines)
        line += body.count("\n")


def _parse(body: str, name: str, genre: str, file: File, first_line: int) -> ArgumentGraph:
    def error(mark: re.Match[str], message: str) -> ArgraphError:
        line = first_line + body.count("\n", 0, mark.start())
        return ArgraphError(f"{file}, line {line} (document {name!r}): {message}")

    marks = list(_MARK.finditer(body))
    links = []
    targets: dict[int, list[int]] = {}
    for i, mark in enumerate(marks):
        if not (mark["number"] and mark["text"].strip()):
            raise error(
                mark,
                "A bracket must be part of '[n M|text]', '[n +k|text]', '[n -k|text]' "
                "or '[n type label:k|text]'.",
            )
        if int(mark["number"]) != i + 1:
            raise error(mark, f"Component {i + 1} is numbered {mark['number']}.")
        for sign, label, number in _LINK.findall(mark["role"]):
            links.append((i, int(number) - 1, label or _SIGNS[sign]))
            targets.setdefault(i, []).append(int(number) - 1)
    for i, k, _ in links:
        if not 0 <= k < len(marks):
            raise error(marks[i], f"Component {i + 1} links to {k + 1}, which is missing.")
    try:
        TopologicalSorter(targets).prepare()
    except CycleError as cycle:
        first = min(cycle.args[1])
        raise error(marks[first], f"The links from component {first + 1} form a cycle.") from None

    text = _MARK.sub(r"\g<text>", body)
    components, removed = [], 0
    for i, mark in enumerate(marks):
        start = mark.start() - removed
        removed += len(mark[0]) - len(mark["text"])
        label = mark["type"] or (
            "MajorClaim" if i not in targets else "Premise" if targets[i][0] in targets else "Claim"
        )
        components.append((*trim(text, start, start + len(mark["text"])), label))
    return ArgumentGraph.build(text, components, links, id=name, meta={"genre": genre})
