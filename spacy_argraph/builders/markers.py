"""Finding discourse cues. The lists are the files `cues/LANGUAGE.toml`."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_WORD = re.compile(r"\w+(?:'\w+)?|[,;:(–—]")


class _Cue(NamedTuple):
    words: list[str]
    kind: str
    place: str  # "anywhere", "opening" or "clause"


def find_cues(lead_in: str, text: str, lang: str, *, alone: bool = False) -> set[str]:
    """The kinds of cue in a unit, and in the words of its sentence that lead up to it.

    alone: no other unit shares the sentence, so the unit holds the main clause.
    """
    lexicon, before = _lexicon(lang), split_words(lead_in)
    words, unit = before + split_words(text), len(before)
    scope = words[:-1] if alone else before
    main_clause = max((i for i, word in enumerate(scope) if word == ","), default=0)
    kinds: set[str] = set()
    opening, after_mark, start = True, False, 0
    while start < len(words):
        opening = opening or start == unit or (after_mark and start < unit)
        candidates = lexicon.get(words[start], ())
        cue = next((c for c in candidates if words[start : start + len(c.words)] == c.words), None)
        end = start + (len(cue.words) if cue else 1)
        counts = cue and (cue.place == "anywhere" or opening or end == unit)
        if cue and cue.kind == "contrast" and (counts or after_mark) and "concession" in kinds:
            kinds.remove("concession")  # "Of course it costs money, but ..." answers itself
        elif cue and counts and not (cue.place == "clause" and start < main_clause):
            kinds.add(cue.kind)
        after_mark = not words[start][0].isalnum()
        opening = opening and bool(counts or after_mark)
        start = end if counts else start + 1
    return kinds - {"none"}


def split_words(text: str) -> list[str]:
    """Words in lower case, and the marks that separate clauses."""
    return _WORD.findall(text.casefold().replace("’", "'"))


@cache
def _lexicon(lang: str) -> dict[str, list[_Cue]]:
    """A language's cues by their first word, longest first; empty if it has no list."""
    cues = [
        _Cue(split_words(phrase), kind, place)
        for file in files(__package__).joinpath("cues").iterdir()
        if file.name == f"{lang}.toml"
        for kind, places in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for place, phrases in places.items()
        for phrase in phrases
    ]
    lexicon = defaultdict(list)
    for cue in sorted(cues, key=lambda cue: -len(cue.words)):
        lexicon[cue.words[0]].append(cue)
    return dict(lexicon)
