"""Plain text and Markdown, kept as typed, so that offsets point into the file's text."""

from ..errors import ArgraphError
from ..formats.options import Options
from ..formats.text import decode


def read(data: bytes, notes: Options) -> str:
    text = decode(data, "This")
    if text.count("\0") > 1 + len(text) // 100:  # more than the stray ones of some exports
        raise ArgraphError("This is binary data, or UTF-16 without a byte order mark.")
    return text
