"""Comparing predicted graphs with gold ones. `docs/evaluation.md` defines every figure."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from .calibration import calibration_error
from .graph import ArgumentGraph, Component

GOLD_LINK_LABELS = "gold_link_labels"  # in meta: [source, target, label] for each gold link
_FREQUENT = 0.01  # the share of the gold components from which a type counts as frequent

Pair = tuple[ArgumentGraph, ArgumentGraph]  # gold, predicted
Item = tuple[str, Hashable]  # a label, and what else has to agree


@dataclass
class Tally:
    """Counts that add up over documents."""

    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # task, label, side
    outcomes: dict[str, list[tuple[float, bool]]] = field(default_factory=dict)

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        result = cls()
        for tally in tallies:
            result.counts.update(tally.counts)
            for task, outcomes in tally.outcomes.items():
                result.outcomes.setdefault(task, []).extend(outcomes)
        return result

    def add(self, task: str, gold: Iterable[Item], predicted: Iterable[Item]) -> None:
        gold, predicted = set(gold), set(predicted)
        for side, items in (("gold", gold), ("predicted", predicted), ("right", gold & predicted)):
            self.counts.update((task, label, side) for label, _ in items)

    def add_scored(self, task: str, gold: set[Item], predicted: dict[Item, float | None]) -> None:
        self.add(task, gold, predicted)
        self.outcomes[task] = [(p, item in gold) for item, p in predicted.items() if p is not None]

    def labels(self, task: str) -> list[str]:
        return sorted({label for name, label, _ in self.counts if name == task})

    def excess(self, task: str) -> int:
        """How many more items were predicted than the gold has."""
        return sum(
            self.counts[task, name, "predicted"] - self.counts[task, name, "gold"]
            for name in self.labels(task)
        )

    def prf(self, task: str, label: str | None = None) -> dict[str, float]:
        labels = self.labels(task) if label is None else [label]
        right, predicted, gold = (
            sum(self.counts[task, name, side] for name in labels)
            for side in ("right", "predicted", "gold")
        )
        return {
            "p": right / (predicted or 1),
            "r": right / (gold or 1),
            "f": 2 * right / (predicted + gold or 1),
        }

    def per_label(self, task: str) -> dict[str, dict[str, float]]:
        return {label: self.prf(task, label) for label in self.labels(task)}

    def macro_f(self, task: str, labels: Sequence[str] | None = None) -> float:
        return fmean([self.prf(task, name)["f"] for name in labels or self.labels(task)] or [0.0])


def tally_pairs(pairs: Sequence[Pair], *, overlap: bool = False) -> list[Tally]:
    """One tally a document. Schemes that share no relation label are compared by their roles."""
    gold, predicted = ({r.label for pair in pairs for r in pair[k].relations} for k in (0, 1))
    by_role = bool(gold and predicted) and gold.isdisjoint(predicted)
    return [_tally(*pair, overlap=overlap, by_role=by_role) for pair in pairs]


def raw_scores(tally: Tally) -> dict[str, Any]:
    """Micro F1 for graphs predicted from raw text."""
    scores: dict[str, Any] = {
        f"{task}_{name}": value
        for task in ("span", "component", "link", "relation", "attachment")
        for name, value in tally.prf(task).items()
    }
    scores |= {f"{task}_per_type": tally.per_label(task) for task in ("component", "relation")}
    return scores | _calibration_errors(tally, "")


def given_scores(tally: Tally) -> dict[str, Any]:
    """The three tasks on gold spans: over all links, and over those that end at no thesis."""
    sizes = {name: tally.counts["component", name, "gold"] for name in tally.labels("component")}
    frequent = [name for name, n in sizes.items() if n >= _FREQUENT * sum(sizes.values())]
    scores: dict[str, Any] = {
        "gold_type_f": tally.macro_f("component"),
        "gold_frequent_type_f": tally.macro_f("component", frequent),
        "gold_type_per_type": tally.per_label("component"),
    }
    for scope in ("", "premise_"):
        link, no_link = tally.prf(f"{scope}link"), tally.prf(f"{scope}no_link")["f"]
        link_macro, label = fmean([link["f"], no_link]), tally.macro_f(f"{scope}label")
        scores |= {f"gold_{scope}link_{name}": value for name, value in link.items()}
        scores |= {
            f"gold_{scope}no_link_f": no_link,
            f"gold_{scope}link_macro_f": link_macro,
            f"gold_{scope}label_f": label,
            f"gold_{scope}label_per_type": tally.per_label(f"{scope}label"),
            f"gold_{scope}average_f": fmean([scores["gold_type_f"], link_macro, label]),
        }
    return scores | _calibration_errors(tally, "gold_")


def match_components(
    gold: Sequence[Component], predicted: Sequence[Component], *, overlap: bool = False
) -> dict[Component, Component]:
    """Each predicted component's gold twin: the same offsets, or over half of the longer one."""
    starts = [c.start_char for c in gold]
    twins: dict[Component, Component] = {}
    for ours in predicted:
        length = ours.end_char - ours.start_char
        near = gold[
            bisect_left(starts, ours.start_char - length) : bisect_left(starts, ours.end_char)
        ]
        for theirs in near:
            shared = min(ours.end_char, theirs.end_char) - max(ours.start_char, theirs.start_char)
            longer = max(length, theirs.end_char - theirs.start_char)
            if 2 * shared > longer if overlap else shared == longer:
                twins.setdefault(theirs, ours)
    return {ours: theirs for theirs, ours in twins.items()}


def _tally(gold: ArgumentGraph, predicted: ArgumentGraph, *, overlap: bool, by_role: bool) -> Tally:
    twins = match_components(gold.components, predicted.components, overlap=overlap)

    def place(c: Component) -> Hashable:
        return twins.get(c, ("unmatched", c))

    def target(c: Component) -> Hashable:
        return gold.node(twins[c]) if c in twins else place(c)

    def name(role_of: Callable[[str], str | None], label: str) -> str:
        return (by_role and role_of(label)) or label

    gold_links = {(r.source, gold.node(r.target)): r for r in gold.relations}
    links = {(place(r.source), target(r.target)): r for r in predicted.relations}
    gold_labels = {pair: name(gold.roles.of_relation, r.label) for pair, r in gold_links.items()}
    labels = {pair: name(predicted.roles.of_relation, r.label) for pair, r in links.items()}

    tally = Tally()
    tally.add(
        "span", (("", c) for c in gold.components), (("", place(c)) for c in predicted.components)
    )
    tally.add_scored(
        "component",
        {(name(gold.roles.of_component, c.label), c) for c in gold.components},
        {
            (name(predicted.roles.of_component, c.label), place(c)): c.score
            for c in predicted.components
        },
    )
    tally.add_scored(
        "relation",
        {(label, pair) for pair, label in gold_labels.items()},
        {(labels[pair], pair): r.score for pair, r in links.items()},
    )
    tally.add(
        "attachment",
        _attachments(gold, lambda c: c, by_role),
        _attachments(predicted, place, by_role),
    )
    for a, b, label in predicted.meta.get(GOLD_LINK_LABELS, ()):
        pair = (place(predicted.components[a]), target(predicted.components[b]))
        labels.setdefault(pair, name(predicted.roles.of_relation, label))
    for scope in ("", "premise_"):
        wanted = {p for p, r in gold_links.items() if not scope or not _is_thesis(gold, r.target)}
        found = {p for p, r in links.items() if not scope or not _is_thesis(predicted, r.target)}
        tally.add(f"{scope}link", (("", p) for p in wanted), (("", p) for p in found))
        tally.add(
            f"{scope}label",
            ((gold_labels[p], p) for p in wanted),
            ((labels[p], p) for p in wanted if p in labels),
        )
        pairs = len(gold.components) * (len(gold.components) - 1)
        for side, linked in (("gold", wanted), ("predicted", found), ("right", wanted | found)):
            tally.counts[f"{scope}no_link", "", side] = pairs - len(linked)
    return tally


def _attachments(
    graph: ArgumentGraph, place: Callable[[Component], Hashable], by_role: bool
) -> list[Item]:
    """Eger et al.'s items: a thesis, a claim with its stance, a premise with target and label."""
    sources = {r.source for r in graph.relations}
    items: list[Item] = [
        ("thesis" if _is_thesis(graph, c) else "unlinked", place(c))
        for c in graph.components
        if c not in sources
    ]
    for r in graph.relations:
        label = (by_role and graph.roles.of_relation(r.label)) or r.label
        target = "thesis" if _is_thesis(graph, r.target) else place(r.target)
        items.append((label, (place(r.source), target)))
    return items


def _is_thesis(graph: ArgumentGraph, component: Component) -> bool:
    return component.label in graph.roles.thesis


def _calibration_errors(tally: Tally, prefix: str) -> dict[str, float]:
    return {
        f"{prefix}{task}_calibration_error": calibration_error(outcomes)
        for task, outcomes in tally.outcomes.items()
        if outcomes
    }
