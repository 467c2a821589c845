"""The templates in `assets`. Every value that they print is made printable, then escaped."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with a visible sign for each character that XML or HTML cannot hold."""
    return _UNPRINTABLE.sub(_sign, text)


def _sign(match: re.Match[str]) -> str:
    if match[0] in "\x0b\x0c\x85":
        return "\n"
    return chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"


TEMPLATES = Environment(
    loader=PackageLoader(__package__, "assets"),
    autoescape=True,
    # Not isinstance: markup is a kind of str, and must stay markup.
    finalize=lambda value: printable(value) if type(value) is str else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
