"""From word vectors to a graph. Trained and compiled parsers differ only in their `Networks`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from .calibration import calibrated
from .decoding import Scores, decode
from .features import Block, Floats32, Passage
from .graph import ArgumentGraph
from .layout import PARAGRAPH, SENTENCE, Words
from .metrics import GOLD_LINK_LABELS
from .roles import Roles
from .scheme import Scheme
from .tagging import best_spans, trimmed


class Networks(Protocol):
    def tag(self, vectors: Floats32, features: Floats32) -> Floats32:
        """[words, 3]: see `tagging`."""

    def link(self, vectors: Floats32, block: Block) -> Scores:
        """The scores of a block, from the vectors of `block.words`."""


def parse(
    words: Words,
    vectors: Floats32,
    networks: Networks,
    scheme: Scheme,
    roles: Roles,
    *,
    given: list[tuple[int, int]] | None = None,
    gold_links: Sequence[tuple[int, int]] = (),
) -> ArgumentGraph:
    """The graph of one text.

    given: the components' character offsets, in order, if they are known.
    gold_links: pairs of given components whose most likely label goes into the graph's meta,
        linked or not, because relation types are scored that way.
    """
    roles = roles.for_labels(scheme.types, scheme.labels)
    if not len(words):
        return ArgumentGraph(words.text, roles=roles)
    passages = Passage.split(words)
    if given is None:
        found = [s for p in passages for s in _find_spans(p, vectors, networks, scheme)]
        offsets = [(int(words.starts[a]), int(words.ends[b - 1])) for a, b, _ in found]
        certainty, mode = [p for _, _, p in found], "raw"
    else:
        offsets, certainty, mode = given, [1.0] * len(given), "given"
    spans = words.covering(offsets)
    if given and scheme.finds_spans:
        tags = np.concatenate([_tag(passage, vectors, networks) for passage in passages])
        spans = spans[:, :1] + np.array([trimmed(tags[a:b]) for a, b in spans.tolist()])
    is_thesis = np.array([name in roles.thesis for name in scheme.types])

    components: list[tuple[Any, ...]] = []
    relations, asked = [], []
    carried: list[int] = []  # the latest thesis, which later blocks can link to
    section = 0
    for passage, own in ((p, own) for p in passages for own in p.blocks(spans)):
        members = [*carried, *own]
        block = passage.block(spans[members])
        scores = networks.link(vectors[block.words], block)
        types, links = decode(
            scores, scheme, is_thesis, passage.paragraph[spans[members, 0]], len(carried)
        )
        sure = {m: p * certainty[m] for m, (_, p) in zip(members, types, strict=True)}
        theses = [m for m, (t, _) in zip(members, types, strict=True) if is_thesis[t] and m in own]
        if theses:
            best = max(theses, key=sure.__getitem__)
            new, *earlier = (words.text[slice(*offsets[m])] for m in (best, *carried))
            if not any(_restates(new, thesis) for thesis in earlier):
                section += bool(carried)
                carried = [best]
        for m, (t, _) in zip(own, types[-len(own) :], strict=True):
            score = calibrated(sure[m], scheme.calibration.get(f"{mode}_component"))
            components.append((*offsets[m], scheme.types[t], score, section))
        for i, j, label, p in links:
            source, target = members[i], members[j]
            if scheme.single_target and is_thesis[types[j][0]] and source not in theses:
                target = carried[0]  # one statement stands for the section's thesis
            p *= certainty[source] * certainty[target]
            score = calibrated(p, scheme.calibration.get(f"{mode}_relation"))
            relations.append((source, target, scheme.labels[label], score))
        asked += [
            [a, b, scheme.labels[scores.labels[members.index(a), members.index(b)].argmax()]]
            for a, b in gold_links
            if a in own and b in members
        ]
    meta = {GOLD_LINK_LABELS: asked} if asked else {}
    return ArgumentGraph.build(words.text, components, relations, roles=roles, meta=meta)


def _restates(thesis: str, earlier: str) -> bool:
    """Whether two theses, too far apart for the network to judge, share a third of their words."""
    a, b = (set(re.findall(r"\b\w{4}", text.lower())) for text in (thesis, earlier))
    return len(a & b) >= max(2, min(len(a), len(b)) / 3)


def _find_spans(
    passage: Passage, vectors: Floats32, networks: Networks, scheme: Scheme
) -> list[tuple[int, int, float]]:
    """The tagger's spans, none across a paragraph break; without a tagger, the sentences."""
    start, end = passage.start, passage.end
    level = PARAGRAPH if scheme.finds_spans else SENTENCE
    inner = np.flatnonzero(passage.words.breaks[start + 1 : end] >= level) + start + 1
    parts = list(pairwise([start, *inner.tolist(), end]))
    if not scheme.finds_spans:
        return [(a, b, 1.0) for a, b in parts]
    scores = _tag(passage, vectors, networks)
    return [
        (a + first, a + after, p)
        for a, b in parts
        for first, after, p in best_spans(scores[a - start : b - start])
    ]


def _tag(passage: Passage, vectors: Floats32, networks: Networks) -> Floats32:
    return networks.tag(vectors[passage.start : passage.end], passage.word_features())
