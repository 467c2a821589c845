"""Unsupervised builders: one tree over a text's units, with no training data.

The seven of Lenz, Sahitaj and Dumani work on vectors alone. `discourse` reads the text.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from inspect import Parameter, signature
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from spacy.util import registry

from ..errors import ArgraphError
from .similarity import Parents

PAPER_BUILDERS = ("agglomerative", "density", "divide", "flat", "order", "random", "sim")
BUILDERS = (*PAPER_BUILDERS, "discourse")
MAX_UNITS = 3000
_LEAST = {"leaf_size": 1, "distance": 1, "seed": 0}

Builder = Callable[..., Any]


def build_tree(
    vectors: ArrayLike, builder: str | Builder, root: int | None = None, **options: Any
) -> Parents:
    """Each unit's parent index, and None for the root.

    vectors: [units, width], in text order.
    builder: one of `PAPER_BUILDERS`, a name in `spacy.registry.misc`, or a function like them.
    root: the unit that must be the root; by default the builder chooses.
    options: the builder's parameters, such as `leaf_size`, `distance` and `seed`.
    """
    if builder == "discourse":
        raise ArgraphError(
            "The 'discourse' builder reads the text, so it needs a Doc: "
            'use nlp.add_pipe("argument_graph", config={"builder": "discourse"}).'
        )
    function = get_builder(builder) if isinstance(builder, str) else builder
    check_options(function, options)
    try:
        array = np.asarray(vectors)
        n = len(array)
    except (TypeError, ValueError):
        raise ArgraphError("The vectors must be rows of one length, one for each unit.") from None
    check_size(n)
    if n and not (array.ndim == 2 and array.dtype.kind in "fiub" and np.isfinite(array).all()):
        raise ArgraphError("The vectors must be rows of finite numbers, one for each unit.")
    if root is not None and not (_is_whole(root) and 0 <= root < n):
        raise ArgraphError(f"The root {root!r} is not one of the {n} units, counted from 0.")
    if n < 2:
        return [None] * n
    array = array.astype(np.float64)
    if _is_built_in(function):  # so that squares neither overflow nor vanish
        array /= np.abs(array).max(initial=0) or 1
    parents = function(array, None if root is None else int(root), **options)
    return parents if _is_built_in(function) else _checked_tree(parents, n, root)


def get_builder(name: str) -> Builder:
    """A built-in builder, imported on first use, or one from `spacy.registry.misc`."""
    if name in BUILDERS:
        return _built_in(name)
    if registry.has("misc", name):
        return registry.get("misc", name)
    raise ArgraphError(
        f"There is no builder {name!r}: choose from {', '.join(BUILDERS)}, "
        "or register your own function with @spacy.registry.misc."
    )


def check_options(builder: Builder, options: Mapping[str, Any]) -> None:
    """Refuse options that the builder does not take, and values out of range."""
    if not options:
        return
    if _is_built_in(builder):
        parameters = signature(builder).parameters.values()
        known = [p.name for p in parameters if p.kind is Parameter.KEYWORD_ONLY]
        for name, value in options.items():
            if name not in known:
                raise ArgraphError(
                    f"The builder {builder.__name__!r} has no option {name!r}; "
                    f"it takes {', '.join(known) or 'none'}."
                )
            if not (_is_whole(value) and value >= _LEAST[name]):
                raise ArgraphError(
                    f"The option {name!r} must be a whole number from {_LEAST[name]} up, "
                    f"not {value!r}."
                )
    else:
        try:
            signature(builder).bind(None, None, **options)
        except TypeError as error:
            raise ArgraphError(f"The options do not fit the builder: {error}.") from None


def check_size(units: int) -> None:
    if units > MAX_UNITS:
        raise ArgraphError(
            f"A builder takes at most {MAX_UNITS:,} units, and this text has {units:,}: "
            "split it into chapters, or use the bundled parser or a trained one."
        )


@cache
def _built_in(name: str) -> Builder:
    return getattr(import_module(f"{__name__}.{name}"), name)


def _is_built_in(builder: Builder) -> bool:
    return getattr(builder, "__module__", "").startswith(f"{__name__}.")


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _checked_tree(parents: Any, n: int, root: int | None) -> Parents:
    """The answer of a user's builder, if it is one tree over all units."""
    from networkx import DiGraph, is_arborescence

    parents = list(parents) if np.iterable(parents) else []
    links = [(parent, unit) for unit, parent in enumerate(parents) if parent is not None]
    if not (
        len(parents) == n == len(links) + 1
        and all(_is_whole(parent) and 0 <= parent < n for parent, _ in links)
        and is_arborescence(tree := DiGraph(links))
        and len(tree) == n
        and (root is None or parents[root] is None)
    ):
        raise ArgraphError(
            f"The builder did not return one tree over the {n} units: it must give each unit's "
            "parent index, and None for the root, which is the given one if there is one."
        )
    return [None if parent is None else int(parent) for parent in parents]
