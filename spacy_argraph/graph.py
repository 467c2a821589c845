"""The argument graph: frozen values on character offsets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .errors import ArgraphError
from .roles import DEFAULT_ROLES, Roles

if TYPE_CHECKING:
    from networkx import DiGraph
    from spacy.tokens import Doc, Span


@dataclass(frozen=True)
class Component:
    """A stretch of text with a part in the argument.

    The theses that share a `section` restate each other. Only long or joined documents have
    more than one section.
    """

    start_char: int
    end_char: int
    text: str
    label: str
    score: float | None = None
    section: int = 0
    doc: "Doc | None" = field(default=None, compare=False, repr=False)

    @property
    def span(self) -> "Span":
        if self.doc is None:
            raise ArgraphError(
                "This graph has no Doc, so use .text, .start_char and .end_char, "
                "or make one with spacy_argraph.to_doc(nlp, graph)."
            )
        span = self.doc.char_span(self.start_char, self.end_char, label=self.label)
        if span is None:
            raise ArgraphError(
                f"Tokens were merged across the edge of {self.text!r}: "
                "merge them before the argument_graph pipe."
            )
        return span


@dataclass(frozen=True)
class Relation:
    """`source` supports, attacks or otherwise bears on `target`."""

    source: Component
    target: Component
    label: str
    score: float | None = None


@dataclass(frozen=True)
class ArgumentGraph:
    """The components of one text, in text order, and the relations between them."""

    text: str
    components: tuple[Component, ...] = ()
    relations: tuple[Relation, ...] = ()
    id: str | None = None
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    roles: Roles = field(default=DEFAULT_ROLES, compare=False, repr=False)

    @classmethod
    def build(
        cls,
        text: str,
        components: Iterable[tuple[Any, ...]],
        relations: Iterable[tuple[Any, ...]] = (),
        **details: Any,
    ) -> "ArgumentGraph":
        """Check and assemble a graph.

        components: `(start, end, label[, score[, section]])`, in any order.
        relations: `(source, target, label[, score])`, indexing `components` as given.
        details: `id`, `meta` and `roles`.
        """
        made: list[Component] = []
        places = set()
        for start, end, *rest in components:
            if not (_is_int(start) and _is_int(end)):
                raise ArgraphError(f"Offsets must be whole numbers, not {start!r} and {end!r}.")
            if not 0 <= start < end <= len(text):
                raise ArgraphError(
                    f"The component at {start}-{end} does not lie within "
                    f"the text's {len(text)} characters."
                )
            if (start, end) in places:
                raise ArgraphError(f"There are two components at {start}-{end}.")
            places.add((start, end))
            made.append(Component(start, end, text[start:end], *rest))
        links = []
        for source, target, *rest in relations:
            if not all(_is_int(i) and 0 <= i < len(made) for i in (source, target)):
                raise ArgraphError(
                    f"The relation {source!r} -> {target!r} points at a missing component "
                    f"(there are {len(made)}, counted from 0)."
                )
            links.append(Relation(made[source], made[target], *rest))
        for item in made + links:
            _check_label_and_score(item)
        if not all(_is_int(c.section) for c in made):
            raise ArgraphError("A component's section must be a whole number.")
        made.sort(key=lambda c: (c.start_char, c.end_char))
        return cls(text, tuple(made), tuple(links), **details)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "ArgumentGraph":
        """Read one record of the JSON Lines format."""
        try:
            text, name, meta = record["text"], record.get("id"), record.get("meta") or {}
            if not isinstance(text, str) or not isinstance(meta, Mapping):
                raise TypeError
            components = [
                (c["start"], c["end"], c["label"], c.get("score"), c.get("section", 0))
                for c in record.get("components") or ()
            ]
            relations = [
                (r["source"], r["target"], r["label"], r.get("score"))
                for r in record.get("relations") or ()
            ]
        except KeyError as error:
            raise ArgraphError(f"The record lacks the field {error}.") from None
        except (TypeError, AttributeError):
            raise ArgraphError(
                "A record must be an object with a string 'text', lists of objects as "
                "'components' and 'relations', and an object as 'meta'."
            ) from None
        roles = Roles.from_dict(record["roles"]) if "roles" in record else DEFAULT_ROLES
        name = None if name is None else str(name)
        return cls.build(text, components, relations, id=name, meta=dict(meta), roles=roles)

    def to_dict(self) -> dict[str, Any]:
        """One record of the JSON Lines format."""
        record: dict[str, Any] = {
            "id": self.id,
            "text": self.text,
            "components": [
                {"start": c.start_char, "end": c.end_char, "label": c.label, "score": c.score}
                | ({"section": c.section} if c.section else {})
                for c in self.components
            ],
            "relations": [
                {
                    "source": self.index(r.source),
                    "target": self.index(r.target),
                    "label": r.label,
                    "score": r.score,
                }
                for r in self.relations
            ],
        }
        if self.meta:
            record["meta"] = dict(self.meta)
        labels = {c.label for c in self.components}, {r.label for r in self.relations}
        if self.roles.for_labels(*labels) != DEFAULT_ROLES.for_labels(*labels):
            record["roles"] = self.roles.to_dict()
        return record

    def index(self, component: Component) -> int:
        """The place of a component in `components`."""
        return self._indices[component]

    @property
    def major_claims(self) -> list[Component]:
        """Every statement of a thesis."""
        return [c for c in self.components if c.label in self.roles.thesis]

    @property
    def major_claim(self) -> Component | None:
        """The most certain statement of a thesis; without scores, the first."""
        return max(self.major_claims, key=lambda c: c.score or 0.0, default=None)

    def node(self, component: Component) -> Component:
        """The component itself or, for a restated thesis, its first statement."""
        if component.label in self.roles.thesis:
            return self._first_statements.get(component.section, component)
        return component

    def supporters(self, component: Component) -> list[Component]:
        """What supports the component, or any restatement of it."""
        return self._sources(component, "support")

    def attackers(self, component: Component) -> list[Component]:
        """What attacks the component, or any restatement of it."""
        return self._sources(component, "attack")

    def unsupported(self) -> list[Component]:
        """The writer's own theses and claims that nothing supports."""
        self._require("support")
        asserted = self.roles.thesis | self.roles.claim
        if self.components and not (
            asserted and any(self.roles.of_component(c.label) for c in self.components)
        ):
            raise ArgraphError(
                "No label of this graph is known to mean a thesis or a claim: "
                "name them in the 'roles' setting."
            )
        return [
            c
            for c in self.components
            if c.label in asserted and c not in self._opposing and not self.supporters(c)
        ]

    def unanswered(self) -> list[Component]:
        """The objections to the writer's case that nothing attacks."""
        self._require("attack")
        objections = {
            r.source
            for r in self.relations
            if r.label in self.roles.attack and r.source in self._opposing
        }
        return [c for c in self.components if c in objections and not self.attackers(c)]

    def filter(self, min_score: float) -> "ArgumentGraph":
        """A graph without the items that score lower, nor the relations of dropped components."""

        def certain(item: Component | Relation) -> bool:
            return item.score is None or item.score >= min_score

        return replace(
            self,
            components=tuple(c for c in self.components if certain(c)),
            relations=tuple(
                r for r in self.relations if certain(r) and certain(r.source) and certain(r.target)
            ),
        )

    def to_networkx(self) -> "DiGraph":
        """A graph whose nodes are the indices of `components`, with edges source -> target."""
        from networkx import DiGraph

        result = DiGraph()
        names = ("text", "start_char", "end_char", "label", "score")
        for i, component in enumerate(self.components):
            result.add_node(i, **{name: getattr(component, name) for name in names})
        for r in self.relations:
            result.add_edge(
                self.index(r.source), self.index(r.target), label=r.label, score=r.score
            )
        return result

    def to_svg(self) -> str:
        """The drawn graph, as a self-contained SVG document."""
        from .render import to_svg  # on demand: the drawing code builds on this module

        return to_svg(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    @cached_property
    def _indices(self) -> dict[Component, int]:
        return {c: i for i, c in enumerate(self.components)}

    @cached_property
    def _first_statements(self) -> dict[int, Component]:
        return {c.section: c for c in reversed(self.major_claims)}

    @cached_property
    def _incoming(self) -> dict[Component, list[Relation]]:
        incoming = defaultdict(list)
        for r in self.relations:
            if self.node(r.source) != self.node(r.target):
                incoming[self.node(r.target)].append(r)
        return dict(incoming)

    @cached_property
    def _opposing(self) -> frozenset[Component]:
        """The other side's components: an odd number of attacks away from a root."""
        sources = {r.source for r in self.relations}
        queue = [c for c in self.components if c not in sources or c.label in self.roles.thesis]
        opposes = dict.fromkeys(queue, False)
        for component in queue:
            for r in self._incoming.get(component, ()):
                if r.source not in opposes:
                    opposes[r.source] = opposes[component] != (r.label in self.roles.attack)
                    queue.append(r.source)
        return frozenset(c for c in queue if opposes[c])

    @cached_property
    def _unknown_labels(self) -> list[str]:
        labels = {r.label for r in self.relations}
        return sorted(label for label in labels if not self.roles.of_relation(label))

    def _sources(self, component: Component, role: str) -> list[Component]:
        self._require(role)
        labels = getattr(self.roles, role)
        found = {
            r.source for r in self._incoming.get(self.node(component), ()) if r.label in labels
        }
        return sorted(found, key=self.index)

    def _require(self, role: str) -> None:
        if self._unknown_labels:
            raise ArgraphError(
                f"Relations labelled {self._unknown_labels[0]!r} are not known to support or "
                "attack: use an engine that tells the two apart, such as the 'discourse' "
                "builder, or name the label in the 'roles' setting."
            )
        if not getattr(self.roles, role):
            raise ArgraphError(
                f"This graph's scheme has no label that means {role}; "
                "if it has one, name it in the 'roles' setting."
            )


def _is_int(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _check_label_and_score(item: Component | Relation) -> None:
    if not (isinstance(item.label, str) and item.label):
        raise ArgraphError(f"A label must be a string that is not empty, not {item.label!r}.")
    if item.score is not None and not (
        isinstance(item.score, int | float) and 0 <= item.score <= 1
    ):
        raise ArgraphError(f"A score must be a number from 0 to 1, not {item.score!r}.")
