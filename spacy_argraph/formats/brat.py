"""brat standoff: a `.txt` and an `.ann` file for each document."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from ..roles import DEFAULT_ROLES
from .files import File, required_text, stem, text_file
from .options import Options
from .output import named
from .records import located
from .text import read_text
from .units import trim

_SPAN = re.compile(r"(T\S*)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t(.*)")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_STANCE = re.compile(r"[AM]\S*\tStance (\S+) (For|Against)\s*")
_OTHER = re.compile(r"([AMEN#*])\S*\t.*")
_KINDS = {"E": "events", "N": "normalisations", "#": "notes", "*": "equivalences"}
_STANCE_LABELS = {"For": "supports", "Against": "attacks"}
_LINE = re.compile(r"\S(?:[^\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
_COLOURS = {"thesis": "#f4c95d", "claim": "#9ecbff", "premise": "#b7e4c7"}


class _Span(NamedTuple):
    place: str
    label: str
    fragments: list[tuple[int, ...]]
    quote: str

    def text_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.fragments)

    def fits(self, text: str) -> bool:
        """Whether the offsets give the quote, in which editors trim and brat replaces spaces."""
        found, quote = (re.sub(r"\s", " ", s).rstrip() for s in (self.text_in(text), self.quote))
        return found == quote


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    spans: dict[str, _Span] = {}
    links, stances = [], []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(file)), 1):
        place = f"{file}, line {number}"
        if match := _SPAN.fullmatch(line):
            if match[1] in spans:
                raise ArgraphError(f"{place}: {match[1]} is defined twice.")
            fragments = sorted(tuple(map(int, part.split())) for part in match[3].split(";"))
            spans[match[1]] = _Span(place, match[2], fragments, match[4])
        elif match := _RELATION.fullmatch(line):
            links.append((place, match[2], match[3], match[1]))
        elif match := _STANCE.fullmatch(line):
            stances.append((place, match[1], _STANCE_LABELS[match[2]]))
        elif match := _OTHER.fullmatch(line):
            options.note(f"{_KINDS.get(match[1], 'attributes')} left out")
        elif line.strip():
            raise ArgraphError(f"{place}: This is not a brat annotation (are the tabs intact?).")

    theses = [name for name, span in spans.items() if span.label == "MajorClaim"]
    if options.stances and theses:
        thesis = min(theses, key=lambda name: spans[name].fragments)
        links += [(place, claim, thesis, label) for place, claim, label in stances]
    elif options.stances:
        options.note("stances without a MajorClaim left out", len(stances))

    text = _text(file, list(spans.values()))
    components = []
    for span in spans.values():
        with located(span.place):
            start, end = trim(text, span.fragments[0][0], max(end for _, end in span.fragments))
        if "".join(text[start:end].split()) != "".join(span.quote.split()):
            options.note("split spans joined across their gaps")
        components.append((start, end, span.label))
    index = {name: i for i, name in enumerate(spans)}
    for place, *ends, _ in links:
        if missing := [name for name in ends if name not in index]:
            raise ArgraphError(f"{place}: There is no component {missing[0]}.")
    relations = [(index[source], index[target], label) for _, source, target, label in links]
    with located(file):
        graph = ArgumentGraph.build(text, components, relations, id=stem(file))
    yield graph


def _text(file: File, spans: list[_Span]) -> str:
    """The text as the offsets count it: with or without a byte order mark and carriage returns."""
    source, text = text_file(file), required_text(file)
    unix = text.replace("\r\n", "\n")
    readings = [text, "\ufeff" + text, unix, "\ufeff" + unix, unix.replace("\n", "\r\n")]
    best = max(readings, key=lambda reading: sum(span.fits(reading) for span in spans))
    for span in spans:
        if not span.fits(best):
            raise ArgraphError(
                f"{span.place}: The offsets give {span.text_in(best)[:60]!r} in {source.name}, "
                f"but the line quotes {span.quote[:60]!r}."
            )
    return best


def write_folder(graphs: Iterable[ArgumentGraph], folder: Path, options: Options) -> None:
    types: dict[str, str | None] = {}  # label -> role
    links: dict[str, str | None] = {}
    for name, graph in named(graphs, options):
        options.cannot_hold(
            graph, "scores", "meta fields", "divisions between theses", "roles settings"
        )
        lines = []
        for i, c in enumerate(graph.components, 1):
            label = _type_name(c.label, options)
            types[label] = graph.roles.of_component(c.label)
            # brat wants one fragment for each line of a span.
            parts = list(_LINE.finditer(graph.text, c.start_char, c.end_char))
            if not parts:
                raise ArgraphError(f"Document {name!r} has a component of white space only.")
            options.note("spans trimmed of white space", c.text != c.text.strip())
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            lines.append(f"T{i}\t{label} {offsets}\t{' '.join(part[0] for part in parts)}\n")
        for i, r in enumerate(graph.relations, 1):
            label = _type_name(r.label, options)
            links[label] = graph.roles.of_relation(r.label)
            source, target = graph.index(r.source) + 1, graph.index(r.target) + 1
            lines.append(f"R{i}\t{label} Arg1:T{source} Arg2:T{target}\t\n")
        (folder / f"{name}.txt").write_bytes(graph.text.encode())
        (folder / f"{name}.ann").write_bytes("".join(lines).encode())
    _configure(folder, types, links)


def _type_name(label: str, options: Options) -> str:
    name = re.sub(r"[^a-zA-Z0-9_-]|^-", "_", label)
    options.note("labels respelt with _", name != label)
    return name


def _configure(folder: Path, types: dict[str, str | None], links: dict[str, str | None]) -> None:
    """Offer the labels seen and, for the default scheme, those that a correction may need."""
    usual_types, usual_links = ("MajorClaim", "Claim", "Premise"), ("support", "attack")
    if types.keys() <= set(usual_types):
        types = {label: DEFAULT_ROLES.of_component(label) for label in usual_types}
    if links.keys() <= {*usual_links, "link"}:
        links = {label: label for label in usual_links} | links
    annotation = [
        "[entities]",
        *types,
        "\n[relations]",
        *(f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in links),
        "\n[events]\n\n[attributes]\n",
    ]
    visual = [
        "[labels]\n\n[drawing]",
        *(f"{label}\tbgColor:{_COLOURS[role]}" for label, role in types.items() if role),
        *(f"{label}\tcolor:#b42318, dashArray:3-3" for label in links if links[label] == "attack"),
        "",
    ]
    # brat's default sentence splitter would cut components in two.
    tools = ["[options]\nSentences\tsplitter:newline\n"]
    tools += [f"[{name}]\n" for name in ("search", "annotators", "disambiguators", "normalization")]
    for name, lines in (("annotation", annotation), ("visual", visual), ("tools", tools)):
        (folder / f"{name}.conf").write_bytes("\n".join(lines).encode())
