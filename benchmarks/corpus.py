"""The open corpus's size by genre, and the agreement of its blind second labelling."""

from collections import Counter
from pathlib import Path

from spacy_argraph.formats import read_graphs
from spacy_argraph.metrics import Tally, raw_scores, tally_pairs

CORPUS = Path(__file__).parent.parent / "corpus"
# The first texts name their genres freely, so each goes by the first of these words that it has.
GENRES = {
    "abstracts": ("abstract",),
    "student essays": ("essay", "position paper"),
    "short answers": ("answer",),
    "public comments": ("comment", "letter"),
    "forum posts": ("forum",),
    "reviews": ("review",),
    "op-eds": ("op-ed",),
    "memos, legal and policy reasoning": ("memo", "legal", "policy"),
}


def main() -> None:
    graphs = {graph.id: graph for graph in read_graphs(CORPUS / "texts")}
    texts: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for graph in graphs.values():
        fits = (
            name for name, keys in GENRES.items() if any(k in graph.meta["genre"] for k in keys)
        )
        for name in (next(fits, "other") if graph.components else "no argument", "all"):
            texts[name] += 1
            words[name] += len(graph.text.split())
    for name, count in texts.most_common():
        print(f"| {name} | {count:,} | {words[name]:,} |")
    pairs = [(graphs[second.id], second) for second in read_graphs(CORPUS / "relabelled.txt")]
    for overlap in (False, True):
        scores = raw_scores(Tally.total(tally_pairs(pairs, overlap=overlap)))
        cells = (f"{100 * scores[task + '_f']:.1f}" for task in ("span", "component", "relation"))
        print(f"| {'overlapping' if overlap else 'exact'} spans | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
