"""The open corpus's inline markup: `=== id | genre`, then text with `[2 +1|components]`."""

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
_MARK = re.compile(r"\[(\d{1,9}) (?:M|([+-])(\d{1,9}))\|([^\[\]\n]*)\]|[\[\]]")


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
    for number, mark in enumerate(marks, 1):
        if not (mark[1] and mark[4].strip()):
            raise error(
                mark, "A bracket must be part of '[n M|text]', '[n +k|text]' or '[n -k|text]'."
            )
        if int(mark[1]) != number:
            raise error(mark, f"Component {number} is numbered {mark[1]}.")
    parents = {i: int(mark[3]) - 1 for i, mark in enumerate(marks) if mark[2]}
    for i, parent in parents.items():
        if not 0 <= parent < len(marks):
            raise error(marks[i], f"Component {i + 1} links to {parent + 1}, which is missing.")
    try:
        TopologicalSorter({i: [parent] for i, parent in parents.items()}).prepare()
    except CycleError as cycle:
        first = min(cycle.args[1])
        raise error(marks[first], f"The links from component {first + 1} form a cycle.") from None

    text = _MARK.sub(r"\4", body)
    components, removed = [], 0
    for i, mark in enumerate(marks):
        start = mark.start() - removed
        removed += len(mark[0]) - len(mark[4])
        label = (
            "MajorClaim" if i not in parents else "Premise" if parents[i] in parents else "Claim"
        )
        components.append((*trim(text, start, start + len(mark[4])), label))
    links = [(i, k, "support" if marks[i][2] == "+" else "attack") for i, k in parents.items()]
    return ArgumentGraph.build(text, components, links, id=name, meta={"genre": genre})
