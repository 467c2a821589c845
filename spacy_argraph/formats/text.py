"""Bytes to text, for every file that a user hands in."""

from importlib.resources.abc import Traversable
from math import inf

from charset_normalizer import from_bytes

from ..errors import ArgraphError


def decode(data: bytes, name: object = "The input") -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, with no byte order mark and its line ends kept."""
    # With no threshold, odd-looking text is not refused. The best guess can still be Windows-1252
    # for valid UTF-8 (it is for some AbstRCT files), so UTF-8 wins wherever it fits.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=inf)
    match = next((m for m in matches if "utf_8" in m.could_be_from_charset), matches.best())
    if match is None:
        raise ArgraphError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match).removeprefix("\ufeff")


def read_text(file: Traversable) -> str:
    return decode(file.read_bytes(), file)
