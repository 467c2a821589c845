"""A gold graph as the targets that the networks train on."""

from dataclasses import dataclass, field

import numpy as np

from .features import Block, Passage
from .graph import ArgumentGraph
from .layout import Ints, Words
from .scheme import Scheme

NO_LINK = -1


@dataclass
class Lesson:
    """One document's targets, aligned with the words by character offsets."""

    words: Words
    # Each passage with its spans, in words from its start.
    passages: list[tuple[Passage, list[tuple[int, int]]]] = field(default_factory=list)
    # Each block with its types [n] and link labels [n, n].
    blocks: list[tuple[Block, Ints, Ints]] = field(default_factory=list)
    adjusted_spans: int = 0  # those whose edges are not the edges of words
    distant_links: int = 0  # those that lie in no block

    @classmethod
    def make(cls, words: Words, gold: ArgumentGraph, scheme: Scheme) -> "Lesson":
        lesson = cls(words)
        if not len(words):
            return lesson
        offsets = [(c.start_char, c.end_char) for c in gold.components]
        spans = words.covering(offsets)
        edges = np.column_stack([words.starts[spans[:, 0]], words.ends[spans[:, 1] - 1]])
        lesson.adjusted_spans = int((edges != np.reshape(offsets, (-1, 2))).any(axis=1).sum())
        taught = set()
        carried: list[int] = []
        for passage in Passage.split(words):
            # A word that two components share goes to the first.
            first = np.maximum(spans[:, 0], np.r_[0, spans[:, 1]][:-1])
            inside = np.column_stack([first, spans[:, 1]]).clip(passage.start, passage.end)
            tags = [(a, b) for a, b in (inside - passage.start).tolist() if a < b]
            lesson.passages.append((passage, tags))
            for own in passage.blocks(spans):
                members = [gold.components[m] for m in (*carried, *own)]
                # With one target each, a link to any statement of a thesis is right.
                nodes = [gold.node(c) if scheme.single_target else c for c in members]
                labels = np.full((len(members), len(members)), NO_LINK)
                for r in gold.relations:
                    target = gold.node(r.target) if scheme.single_target else r.target
                    if gold.index(r.source) in own and target in nodes:
                        columns = [j for j, node in enumerate(nodes) if node == target]
                        labels[members.index(r.source), columns] = scheme.labels.index(r.label)
                        taught.add(r)
                np.fill_diagonal(labels, NO_LINK)
                types = np.array([scheme.types.index(c.label) for c in members])
                lesson.blocks.append((passage.block(spans[[*carried, *own]]), types, labels))
                theses = [m for m in own if gold.components[m].label in gold.roles.thesis]
                carried = theses[:1] or carried
        lesson.distant_links = len(set(gold.relations) - taught)
        return lesson
