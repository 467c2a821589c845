"""The Cornell eRulemaking Corpus: a `.txt` and an `.ann.json` file for each comment."""

from collections.abc import Iterator

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .files import File, required_text, stem
from .options import Options
from .records import expecting, located, read_object
from .units import trim

_PRECEDENCE = ("policy", "value", "testimony", "reference", "fact")

Unit = tuple[int, int, str]
RangeLink = tuple[range, int, str]  # the source is a range of propositions


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    record, text = read_object(file), required_text(file)
    with located(file), expecting("a CDCP annotation"):
        pairs = zip(record["prop_offsets"], record["prop_labels"], strict=True)
        units = [(*trim(text, start, end), label) for (start, end), label in pairs]
        links = [
            (range(first, last + 1), target, label)
            for label in ("reason", "evidence")
            for (first, last), target in record[f"{label}s"] or ()
        ]
        for sources, target, _ in links:
            if not (0 <= sources.start < sources.stop <= len(units) and 0 <= target < len(units)):
                raise ArgraphError(f"A link to {target} names a proposition that is missing.")
        if options.merged:
            units, relations = _merge(units, links)
        else:
            relations = [(i, target, label) for sources, target, label in links for i in sources]
        meta = {"url": record["url"]} if record.get("url") else {}
        unique = dict.fromkeys(relations)  # ranges can overlap
        graph = ArgumentGraph.build(text, units, unique, id=stem(file), meta=meta)
    yield graph


def _merge(units: list[Unit], links: list[RangeLink]) -> tuple[list[Unit], list[Unit]]:
    """The form of Niculae et al. (2017): one component for each range, and transitive links."""
    from networkx import DiGraph, descendants

    def is_nested(sources: range) -> bool:
        return len(sources) > 1 and any(
            target in sources
            or (other != sources and (other[0] in sources or other[-1] in sources))
            for other, target, _ in links
        )

    kept = [link for link in links if not is_nested(link[0])]
    joined = {i for sources, _, _ in kept for i in sources[1:]}
    merged: list[Unit] = []
    index = []
    for i, (start, end, label) in enumerate(units):
        if i in joined:
            start, _, other = merged.pop()
            label = min(label, other, key=_PRECEDENCE.index)
        index.append(len(merged))
        merged.append((start, end, label))
    labels = {(index[sources[0]], index[target]): label for sources, target, label in kept}
    graph = DiGraph(list(labels))
    for source in graph:
        for target in sorted(descendants(graph, source)):
            labels.setdefault((source, target), "reason")
    return merged, [(*pair, label) for pair, label in labels.items()]
