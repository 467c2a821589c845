"""Breaking text into lines with no font at hand. Widths are in ems."""

import unicodedata
from functools import lru_cache

# Arial, Helvetica and Liberation Sans share their widths; these are rounded up.
_ASCII = {
    char: ems
    for ems, chars in {
        0.23: "'ijl",
        0.28: " !,./:;I[\\]ft|",
        0.39: '"()*-`r{}',
        0.50: "J^cksvxyz",
        0.56: "#$0123456789?L_abdeghnopqu",
        0.62: "+<=>FTZ~",
        0.73: "&ABCDEHKNPRSUVXYw",
        0.84: "GMOQm",
        1.02: "%@W",
    }.items()
    for char in chars
}
_JOINER = "\u200d"


@lru_cache(maxsize=20_000)
def width(text: str) -> float:
    return sum(_ASCII.get(char) or _guess_width(char) for char in text)


def wrap(text: str, limit: float) -> list[str]:
    """Lines no wider than `limit`, broken at spaces or, where a word is too wide, inside it."""
    lines, used = [""], 0.0
    for word in text.split():
        breakable = width(word) > limit or (not word.isascii() and any(map(_is_wide, word)))
        space = " " if lines[-1] else ""
        for piece in _clusters(word, limit) if breakable else [word]:
            used += width(space) + width(piece)
            if used > limit and lines[-1]:
                lines.append("")
                used, space = width(piece), ""
            lines[-1] += space + piece
            space = ""
    return lines


def is_right_to_left(text: str) -> bool:
    """Whether the first letter is of a script such as Arabic or Hebrew."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def _guess_width(char: str) -> float:
    """A generous width, since the reader's machine chooses the font."""
    category = unicodedata.category(char)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if category == "So":
        return 1.3
    if _is_wide(char) or char in "—…‰":
        return 1.02
    base = unicodedata.normalize("NFD", char)[0]
    return _ASCII.get(base, 0.9 if char.isupper() else 0.68)


def _is_wide(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF"


def _clusters(word: str, limit: float) -> list[str]:
    """The word in pieces, each a character with its accents, emoji parts and punctuation."""
    pieces: list[str] = []
    used = 0.0
    for char in word:
        used += width(char)
        if pieces and used <= limit and _clings(char, pieces[-1]):
            pieces[-1] += char
        else:
            pieces.append(char)
            used = width(char)
    return pieces


def _clings(char: str, piece: str) -> bool:
    is_flag = len(piece) == 1 and all("\U0001f1e6" <= c <= "\U0001f1ff" for c in (piece, char))
    category = unicodedata.category(char)
    follows = category in ("Mn", "Mc", "Me", "Cf", "Sk", "Po", "Pe", "Pf")
    return follows or is_flag or piece.endswith(_JOINER)
