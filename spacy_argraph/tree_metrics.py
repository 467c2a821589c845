"""The six metrics of Lenz, Sahitaj and Dumani, for graphs from any engine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from statistics import fmean

import networkx as nx

from .errors import ArgraphError, needs_extra
from .graph import ArgumentGraph, Component, Relation

Node = tuple[int, int]  # a component's offsets
Edge = tuple[Node, Node]


def tree_metrics(
    gold: Sequence[ArgumentGraph],
    predicted: Sequence[ArgumentGraph],
    *,
    seconds: float | None = None,
    paper_edit: bool | None = None,
) -> dict[str, float]:
    """The mean `edit`, `jaccard`, `major_claim`, `breadth` and `depth` similarity of each pair.

    A prediction has the components of its gold graph, or of that graph's `single_tree`. Labels
    of relations are ignored, and the statements of a thesis are one node. Edit and Jaccard
    similarity compare the links as they are; the others compare both graphs as single trees.
    Documents without components are left out.

    seconds: how long all the predictions took, which adds `time_ms`, the mean per document.
    paper_edit: add `edit_paper`, from graphkit-learn; by default, if that is installed.
    """
    if len(gold) != len(predicted):
        raise ArgraphError(f"There are {len(gold)} gold graphs but {len(predicted)} predictions.")
    if paper_edit is None:
        paper_edit = find_spec("gklearn") is not None
    pairs = zip(gold, predicted, strict=True)
    rows = [_compare(g, p, paper_edit) for g, p in pairs if g.components or p.components]
    if not rows:
        raise ArgraphError("No gold graph has components, so there is nothing to compare.")
    time = {} if seconds is None else {"time_ms": 1000 * seconds / len(predicted)}
    return time | {name: fmean(row[name] for row in rows) for name in rows[0]}


def single_tree(graph: ArgumentGraph) -> ArgumentGraph:
    """The graph as the paper reads it: one tree, with the units still in text order.

    Only the first statement of a thesis stays, and takes over the links to the others. The root
    is the first thesis or, without one, the component that most others lead to. A component
    keeps the link on its shortest way to the root; where there is no way, it gets a `link` to it.
    """
    if not graph.components:
        return graph
    shape = _Shape.of(graph, _restatements(graph))
    kept = {_place(c): c for c in graph.components if _place(c) in shape.levels}
    labels = {(_place(r.source), _place(graph.node(r.target))): r for r in graph.relations}
    relations = [
        replace(labels[edge], target=kept[edge[1]])
        if edge in labels
        else Relation(kept[edge[0]], kept[edge[1]], "link")
        for edge in sorted(shape.parents.items())
    ]
    return replace(graph, components=tuple(kept.values()), relations=tuple(relations))


@dataclass(frozen=True)
class _Shape:
    """A graph's links, and the single tree that stands for it."""

    edges: frozenset[Edge]
    root: Node
    parents: dict[Node, Node]
    levels: dict[Node, int]  # the root's is 0

    @classmethod
    def of(cls, graph: ArgumentGraph, restated: Mapping[Node, Node]) -> "_Shape":
        """Leave out the keys of `restated`, and move the links into them to its values."""

        def merged(component: Component) -> Node:
            return restated.get(_place(component), _place(component))

        ranked = sorted(graph.major_claims, key=lambda c: (c.score or 0.0, -c.start_char))
        theses = {c.section: c for c in ranked}  # each section's most certain statement
        links = nx.DiGraph()  # from target to source
        links.add_nodes_from(merged(c) for c in graph.components)
        for r in graph.relations:
            target = merged(theses[r.target.section] if _is_thesis(graph, r.target) else r.target)
            if _place(r.source) not in restated and _place(r.source) != target:
                links.add_edge(target, _place(r.source))
        edges = frozenset((source, target) for target, source in links.edges)
        # Whatever leads to a node is reached from it, so the widest reach has no way further up.
        groups = nx.condensation(links)
        tops = [group for group, degree in groups.in_degree if degree == 0]
        heads = {min(groups.nodes[group]["members"]) for group in tops}
        if theses:
            root = merged(theses[min(theses)])
        else:
            root = max(sorted(heads), key=lambda head: len(nx.descendants(links, head)))
        links.add_edges_from((root, head) for head in sorted(heads - {root}))
        parents = dict(nx.bfs_predecessors(links, root))
        return cls(edges, root, parents, nx.single_source_shortest_path_length(links, root))

    @property
    def depth(self) -> float:
        """The mean, over the leaves, of the number of nodes on the way to the root."""
        inner = set(self.parents.values())
        return fmean(level + 1 for node, level in self.levels.items() if node not in inner)


def _compare(gold: ArgumentGraph, predicted: ArgumentGraph, paper_edit: bool) -> dict[str, float]:
    restated = _restatements(gold)
    wanted, found = ({_place(c) for c in g.components} - restated.keys() for g in (gold, predicted))
    if wanted != found:
        start, end = min(wanted ^ found)
        raise ArgraphError(
            f"Tree metrics compare graphs over the same components, but in {gold.id or 'a text'} "
            f"only one has {start}-{end}: predict with the gold spans as given_spans."
        )
    a, b = _Shape.of(gold, restated), _Shape.of(predicted, restated)
    most_edits = 2 * len(wanted) + len(a.edges) + len(b.edges)
    scores = {"edit": 1 - len(a.edges ^ b.edges) / most_edits}
    if paper_edit:
        scores["edit_paper"] = 1 - _bipartite_edit_distance(a, b) / most_edits
    return scores | {
        "jaccard": len(a.edges & b.edges) / len(a.edges | b.edges) if a.edges | b.edges else 1.0,
        "major_claim": float(a.root == b.root),
        "breadth": _breadth_similarity(a, b),
        "depth": min(a.depth, b.depth) / max(a.depth, b.depth),
    }


def _breadth_similarity(gold: _Shape, predicted: _Shape) -> float:
    """As the authors' code has it: without the root's level, with an empty one at the bottom."""
    a, b = Counter(gold.levels.values()), Counter(predicted.levels.values())
    mean_error = ((a - b) + (b - a)).total() / max(len(a), len(b))
    return 1 - mean_error / max(len(gold.parents), 1)


def _bipartite_edit_distance(*shapes: _Shape) -> float:
    """The paper's upper bound, which ignores the links' direction and which unit is which."""
    with needs_extra("paper", "The paper's edit similarity"):
        from gklearn.ged.env import GEDEnv

    env = GEDEnv()
    env.set_edit_cost("CONSTANT", edit_cost_constants=[1] * 6)
    for shape in shapes:
        graph = nx.Graph()
        graph.add_nodes_from(sorted(shape.levels))
        graph.add_edges_from(sorted(shape.edges))
        env.add_nx_graph(graph, "")
    env.init(init_type="LAZY_WITHOUT_SHUFFLED_COPIES")
    env.set_method("BIPARTITE", {"threads": 1})
    env.init_method()
    env.run_method(0, 1)
    return float(env.get_upper_bound(0, 1))


def _restatements(graph: ArgumentGraph) -> dict[Node, Node]:
    """Each later statement of a thesis, with the first."""
    return {_place(c): _place(graph.node(c)) for c in graph.major_claims if graph.node(c) != c}


def _is_thesis(graph: ArgumentGraph, component: Component) -> bool:
    return component.label in graph.roles.thesis


def _place(component: Component) -> Node:
    return component.start_char, component.end_char
