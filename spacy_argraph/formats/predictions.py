"""Predictions for a gold corpus: JSON Lines without the texts, which may not be free to share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from . import output
from .records import dumps, located, read_records


def read_predictions(path: Path, gold: Sequence[ArgumentGraph]) -> list[ArgumentGraph]:
    """One prediction for each gold graph: matched by id or, if the ids cannot tell, by order."""
    with path.open("rb") as stream:
        records = list(read_records(stream, path))
    names = [graph.id for graph in gold]
    if None not in names and len(set(names)) == len(names):
        by_id = {str(record.get("id")): (place, record) for place, record in records}
        if missing := [name for name in names if name not in by_id]:
            raise ArgraphError(
                f"{path} has no prediction for {len(missing)} of the gold documents, "
                f"such as {missing[0]!r}."
            )
        if len(by_id) < len(records):
            raise ArgraphError(f"{path} has several predictions with the same id.")
        records = [by_id[str(name)] for name in names]
    elif len(records) != len(gold):
        raise ArgraphError(f"{path} has {len(records)} predictions for {len(gold)} gold documents.")
    graphs = []
    for (place, record), graph in zip(records, gold, strict=True):
        with located(place):
            if record.setdefault("text", graph.text) != graph.text:
                raise ArgraphError("The text differs from the gold document's.")
            graphs.append(ArgumentGraph.from_dict(record))
    return graphs


def write_predictions(graphs: Iterable[ArgumentGraph], path: Path) -> None:
    records = ({k: v for k, v in graph.to_dict().items() if k != "text"} for graph in graphs)
    with output.draft(path) as draft:
        draft.write_text("".join(dumps(record) + "\n" for record in records), encoding="utf-8")
        output.publish(draft, path)
