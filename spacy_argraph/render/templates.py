"""The templates in `assets`. Every value that they print is made printable, then escaped."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

# Each colour by name: in light mode, and in dark mode.
_COLOURS = {
    "paper": ("#ffffff", "#14181f"),
    "ink": ("#1c2330", "#e7eaf0"),
    "muted": ("#566072", "#a4aebf"),
    "rule": ("#8792a4", "#6a7588"),
    "thesis": ("#5b3cc4", "#c2b0ff"),
    "thesis-tint": ("#ebe4ff", "#332a5c"),
    "claim": ("#175cb5", "#8fc2ff"),
    "claim-tint": ("#deedff", "#193252"),
    "premise": ("#566072", "#a4aebf"),
    "premise-tint": ("#f0f2f5", "#252b36"),
    "support": ("#0f7040", "#62d69b"),
    "attack": ("#bb2a1e", "#ff9488"),
    "neutral": ("#566072", "#a4aebf"),
    "flag": ("#ffd666", "#e8c25c"),
    "flag-ink": ("#4a3200", "#332200"),
    "lit": ("#d06d00", "#ffa53d"),
}
LIGHT, DARK = ({name: pair[mode] for name, pair in _COLOURS.items()} for mode in (0, 1))

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with a visible sign for each character that XML or HTML cannot hold."""
    return _UNPRINTABLE.sub(_sign, text)


def _sign(match: re.Match[str]) -> str:
    if match[0] in "\x0b\x0c\x85":
        return "\n"
    return chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


TEMPLATES = Environment(
    loader=PackageLoader(__package__, "assets"),
    autoescape=True,
    finalize=_finalize,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(light=LIGHT, dark=DARK)
