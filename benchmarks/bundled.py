"""The bundled parser's figures on people's labels, with the cross-corpus protocol.

python benchmarks/bundled.py [--local CORPORA] [--pipeline P] [--split dev|test]
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))

import corpora

from spacy_argraph import ArgumentGraph
from spacy_argraph.cli.pipeline import load_pipeline
from spacy_argraph.evaluation import predict_given, predict_raw
from spacy_argraph.formats import read_graphs
from spacy_argraph.metrics import Tally, match_components, raw_scores, tally_pairs

COLUMNS = ("span_f", "link_f", "relation_f", "relation_calibration_error")


def scores(
    gold: list[ArgumentGraph], predicted: list[ArgumentGraph], overlap: bool = True
) -> dict[str, float]:
    pairs = list(zip(gold, predicted, strict=True))
    return raw_scores(Tally.total(tally_pairs(pairs, overlap=overlap)))


def unsupported(gold: list[ArgumentGraph], predicted: list[ArgumentGraph]) -> str:
    """How often a component that `unsupported()` lists is also listed for the gold graph."""
    listed = right = bare = wanted = 0
    for theirs, ours in zip(gold, predicted, strict=True):
        twins = match_components(theirs.components, ours.components, overlap=True)
        found = [twins.get(c) for c in ours.unsupported()]
        listed, wanted = listed + len(found), wanted + len(theirs.unsupported())
        right += sum(c in theirs.unsupported() for c in found)
        bare += sum(c is None or not theirs.supporters(c) for c in found)
    return (
        f"{right} of {listed} listed are right, out of {wanted} in the gold graphs; "
        f"{bare} of the listed have no support in the gold graphs"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--local", default="", help="a folder with the public corpora")
    parser.add_argument("--pipeline", help="a pipeline to score in place of the bundled parser")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    nlp = load_pipeline(arguments.pipeline, None, "en", threads=1)
    sets = {"microtexts": list(read_graphs(corpora.fetch("microtexts", arguments.local) / "en"))}
    for name in ("essays", "abstrct"):
        sets[f"{name} {arguments.split}"] = corpora.load(name, arguments.local)[arguments.split]
    sets["open dev"] = corpora.load("open")["dev"]

    print(
        "| | Link, given spans | Span | Link | Relation | Calibration error |\n"
        + "| --- " * 6
        + "|"
    )
    notes = []
    for name, gold in sets.items():
        raw = predict_raw(nlp, gold)
        cells = [
            scores(gold, predict_given(nlp, gold))["link_f"],
            *map(scores(gold, raw).__getitem__, COLUMNS),
        ]
        print(f"| {name} | " + " | ".join(f"{100 * cell:.1f}" for cell in cells) + " |", flush=True)
        if name.startswith("essays"):
            notes.append(f"unsupported() on {name}: {unsupported(gold, raw)}.")
        if name == "open dev":
            plain = [
                not ours.relations for ours, g in zip(raw, gold, strict=True) if not g.components
            ]
            exact = scores(gold, raw, overlap=False)["relation_calibration_error"]
            notes.append(
                f"Texts with no argument that get no relation: {sum(plain)} of {len(plain)}."
            )
            notes.append(f"Calibration error on {name}, exact spans: {100 * exact:.1f}.")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
