"""Finding discourse cues. The lists are the files `cues/LANGUAGE.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"\w+(?:'\w+)?|[,;:(–—]")
_LONGEST = 7  # words in a cue


@dataclass(frozen=True)
class Cue:
    kind: str
    anywhere: bool  # otherwise only at the start of a clause


def find_cues(lead_in: str, text: str, lang: str) -> set[str]:
    """The kinds of cue in a unit, and in the words of its sentence that lead up to it."""
    lexicon, before = _lexicon(lang), _words(lead_in)
    words = before + _words(text)
    kinds, opening, start = set(), True, 0
    while start < len(words):
        opening = opening or start == len(before)
        for end in range(min(start + _LONGEST, len(words)), start, -1):
            cue = lexicon.get(words[start:end])
            if cue and (cue.anywhere or opening or end == len(before)):
                kinds.add(cue.kind)
                break
        else:
            opening = (opening or start < len(before)) and not words[start][0].isalnum()
        start = end
    return kinds


@cache
def _lexicon(lang: str) -> dict[tuple[str, ...], Cue]:
    """Empty for a language without a list."""
    return {
        _words(phrase): Cue(kind, place == "anywhere")
        for file in files(__package__).joinpath("cues").iterdir()
        if file.name == f"{lang}.toml"
        for kind, places in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for place, phrases in places.items()
        for phrase in phrases
    }


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold().replace("’", "'")))
