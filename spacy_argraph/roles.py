"""What the labels of an annotation scheme mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

from .errors import ArgraphError

COMPONENT_ROLES = ("thesis", "claim", "premise")
RELATION_ROLES = ("support", "attack", "neutral")


@dataclass(frozen=True)
class Roles:
    """The labels that play each role. The defaults cover the public corpora."""

    thesis: frozenset[str] = frozenset({"MajorClaim"})
    claim: frozenset[str] = frozenset({"Claim", "policy", "value"})
    premise: frozenset[str] = frozenset({"Premise", "Evidence", "fact", "testimony", "reference"})
    support: frozenset[str] = frozenset({"support", "supports", "Support", "reason", "evidence"})
    attack: frozenset[str] = frozenset({"attack", "attacks", "Attack", "Partial-Attack"})
    neutral: frozenset[str] = frozenset({"rephrase"})

    @classmethod
    def from_dict(cls, setting: Mapping[str, str | Iterable[str]] | None) -> "Roles":
        """Read a `roles` setting. A role left out keeps the default labels not named elsewhere."""
        names = COMPONENT_ROLES + RELATION_ROLES
        try:
            given = {
                role: frozenset([labels] if isinstance(labels, str) else labels)
                for role, labels in dict(setting or {}).items()
            }
        except (TypeError, ValueError):
            raise ArgraphError("'roles' must map each role to a list of labels.") from None
        if unknown := [role for role in given if role not in names]:
            raise ArgraphError(f"There is no role {unknown[0]!r}; choose from {', '.join(names)}.")
        for group in (COMPONENT_ROLES, RELATION_ROLES):
            named = frozenset[str]().union(*(given.get(role, ()) for role in group))
            given = {role: getattr(cls, role) - named for role in group} | given
        return cls(**given)

    def to_dict(self) -> dict[str, list[str]]:
        return {field.name: sorted(getattr(self, field.name)) for field in fields(self)}

    def for_labels(self, components: Iterable[str], relations: Iterable[str]) -> "Roles":
        """Narrow the roles to one scheme, so that a graph knows what its scheme cannot say."""
        types, links = frozenset(components), frozenset(relations)
        thesis, claim = self.thesis & types, self.claim & types
        return Roles(
            thesis=thesis,
            claim=claim,
            premise=types - thesis - claim if thesis or claim else self.premise & types,
            support=self.support & links,
            attack=self.attack & links,
            neutral=self.neutral & links,
        )

    def of_component(self, label: str) -> str | None:
        return next((role for role in COMPONENT_ROLES if label in getattr(self, role)), None)

    def of_relation(self, label: str) -> str | None:
        return next((role for role in RELATION_ROLES if label in getattr(self, role)), None)


DEFAULT_ROLES = Roles()
