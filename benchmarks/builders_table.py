"""Table 1 of Lenz, Sahitaj and Dumani, with a position baseline and `discourse` added.

Every builder gets the gold units, in text order, with each text as one tree. The paper's seven
use the pipeline's embeddings; `discourse` runs in a blank pipeline, with default settings.
"""

import argparse
import csv
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_argraph import ArgraphError, ArgumentGraph, to_doc
from spacy_argraph.annotations import COMPONENTS
from spacy_argraph.builders import PAPER_BUILDERS
from spacy_argraph.formats import read_graphs
from spacy_argraph.formats.units import structural_labels
from spacy_argraph.layout import paragraph_starts
from spacy_argraph.tree_metrics import single_tree, tree_metrics

CORPORA = {  # option: title, language
    "microtexts_aif": ("Microtexts (AIF)", "en"),
    "microtexts": ("Microtexts (XML)", "en"),
    "microtexts_de": ("Microtexts (German)", "de"),
    "essays": ("Essays", "en"),
}
PLACES = {  # where each option's path lies in a folder of corpora
    "microtexts_aif": "microtexts-aif",
    "microtexts": "microtexts/en",
    "microtexts_de": "microtexts/de",
    "essays": "essays/brat-project-final.zip",
    "essay_split": "essays/train-test-split.csv",
}

Engine = Callable[[Doc], ArgumentGraph]


def position(doc: Doc, keep_major_claim: bool) -> ArgumentGraph:
    """Link each unit to the first of its paragraph, and those to the first of the text."""
    spans, text = list(doc.spans[COMPONENTS]), doc.text
    firsts: dict[int, int] = {}
    starts, links = paragraph_starts(text), []
    root = [span.label_ for span in spans].index("MajorClaim") if keep_major_claim else 0
    for i in sorted(range(len(spans)), key=lambda i: i != root):
        first = firsts.setdefault(bisect_right(starts, spans[i].start_char), i)
        if i != root:
            links.append((i, root if i == first else first, "link"))
    labels = structural_labels(len(spans), links)
    components = [(s.start_char, s.end_char, x) for s, x in zip(spans, labels, strict=True)]
    return ArgumentGraph.build(text, components, links)


def engines(
    pipeline: Language, lang: str, gold: list[ArgumentGraph], keep_major_claim: bool
) -> Iterator[tuple[str, Engine, list[Doc]]]:
    """Each row's name, its engine, and the documents that it reads."""

    def builder(nlp: Language, name: str) -> Engine:
        config = {"builder": name, "given_spans": COMPONENTS, "keep_major_claim": keep_major_claim}
        pipe: Any = nlp.create_pipe("argument_graph", config=config)
        return pipe.predict

    if pipeline.lang == lang:
        docs = list(pipeline.pipe(to_doc(pipeline, graph) for graph in gold))
        for name in PAPER_BUILDERS:
            yield name, builder(pipeline, name), docs
    blank = spacy.blank(lang)
    docs = [to_doc(blank, graph) for graph in gold]
    yield "position", partial(position, keep_major_claim=keep_major_claim), docs
    yield "discourse", builder(blank, "discourse"), docs


def print_rows(
    title: str, gold: list[ArgumentGraph], lang: str, nlp: Language, args: argparse.Namespace
) -> None:
    print(f"\n{title}, {len(gold)} texts\n")
    for row, (name, engine, docs) in enumerate(engines(nlp, lang, gold, args.gold_major_claim)):
        engine(docs[0])  # the first call pays for imports
        start = time.process_time()
        predicted = [engine(doc) for doc in docs]
        seconds = time.process_time() - start
        scores = tree_metrics(gold, predicted, seconds=seconds, paper_edit=args.paper_edit)
        if row == 0:
            print(f"| builder | {' | '.join(scores)} |\n" + "| --- " * (len(scores) + 1) + "|")
        print(f"| {name} | {' | '.join(f'{x:.3f}' for x in scores.values())} |", flush=True)


def switch(value: str) -> bool:
    """A value rather than a bare flag, so that a workflow variable can set it."""
    return bool(["false", "true"].index(value.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, help="a folder of corpora: those in it are used")
    for option, (title, _) in CORPORA.items():
        parser.add_argument(f"--{option.replace('_', '-')}", type=Path, help=f"path of: {title}")
    parser.add_argument("--essay-split", type=Path, help="train-test-split.csv: adds the test set")
    parser.add_argument("--pipeline", default="en_core_web_lg", help="name or path, or blank:en")
    flag: dict[str, Any] = {"type": switch, "nargs": "?", "const": True, "metavar": "true|false"}
    parser.add_argument("--gold-major-claim", **flag, default=False, help="give builders the root")
    parser.add_argument("--paper-edit", **flag, help="default: if graphkit-learn is installed")
    args = parser.parse_args()
    for option, place in PLACES.items():
        if args.corpora and not getattr(args, option) and (args.corpora / place).exists():
            setattr(args, option, args.corpora / place)
    if not any(getattr(args, option) for option in CORPORA):
        parser.error("found no corpus: give --corpora, or the path of one corpus")
    nlp = spacy.load(args.pipeline)
    for name in nlp.pipe_names:  # only embeddings are needed
        if "doc._.trf_data" not in nlp.get_pipe_meta(name).assigns:
            nlp.disable_pipe(name)
    for option, (title, lang) in CORPORA.items():
        if path := getattr(args, option):
            gold = [single_tree(graph) for graph in read_graphs(path) if graph.components]
            print_rows(title, gold, lang, nlp, args)
            if option == "essays" and args.essay_split:
                rows = csv.reader(args.essay_split.read_text().splitlines(), delimiter=";")
                test = {row[0] for row in rows if "TEST" in row}
                print_rows("Test essays", [g for g in gold if g.id in test], lang, nlp, args)


if __name__ == "__main__":
    try:
        main()
    except ArgraphError as error:
        raise SystemExit(str(error)) from None
