"""Which columns of a table hold the text, the id and the values to keep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from ..marks import ERROR, MARKS

_TEXT_NAMES = ("text", "comment", "comments", "body", "content", "response", "answer", "essay")


@dataclass(frozen=True)
class Columns:
    """Names match whatever their case and spacing. No other column reaches the output."""

    text: str | None = None
    id: str | None = None
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if taken := [name for name in self.keep if name in MARKS]:
            raise ArgraphError(
                f"The output uses the name {taken[0]!r} itself: "
                f"write --keep-column {taken[0].title()}, which finds the same column."
            )

    @property
    def chosen(self) -> bool:
        return bool(self.text or self.id or self.keep)

    def for_text(self, header: Iterable[str]) -> list[str]:
        """The names in a header that could be the text's."""
        names = list(header)
        usual = [name for name in names if _folded(name) in _TEXT_NAMES]
        return matching(self.text, names) if self.text else matching("text", names) or usual

    def among(self, header: Sequence[str]) -> "Columns":
        """These columns as a header spells them."""

        def one(found: list[str], wanted: str | None, option: str) -> str:
            if len(found) == 1:
                return found[0]
            problem = "Several columns could be" if found else "No column is"
            names = ", ".join(map(repr, found or header))
            what = f"named {wanted!r}" if wanted else "the text"
            raise ArgraphError(f"{problem} {what}: set {option} to one of {names:.300}.")

        text = one(self.for_text(header), self.text, "--text-column")
        ids = matching(self.id or "id", header)
        name = one(ids, self.id or "id", "--id-column") if ids or self.id else None
        keep = tuple(one(matching(kept, header), kept, "--keep-column") for kept in self.keep)
        return Columns(text, name, keep)

    def document(self, row: Mapping[Any, Any], spelt: "Columns") -> ArgumentGraph:
        """A row's document. Kept values go under the names that the user gave."""
        meta = {name: row.get(key) for name, key in zip(self.keep, spelt.keep, strict=True)}
        text, name = row.get(spelt.text), row.get(spelt.id)
        if not isinstance(text, str | None):
            text, meta[ERROR] = "", f"Its {spelt.text!r} is not a string."
        return ArgumentGraph(text or "", id=None if name is None else str(name).strip(), meta=meta)


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that are `wanted` exactly or, failing that, but for case and spacing."""
    alike = [name for name in names if _folded(name) == _folded(wanted)]
    return [name for name in alike if name == wanted] or alike


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()
