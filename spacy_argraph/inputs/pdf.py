"""The text layer of a PDF file."""

import logging
from io import BytesIO
from unicodedata import normalize

from ..errors import ArgraphError, needs_extra
from ..formats.options import Options

with needs_extra("formats", "Reading PDF files"):
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it warns of every flaw that it repairs

_PLAIN = {code: normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}  # ligatures
_PLAIN |= dict.fromkeys([0, *range(0xD800, 0xE000)], "\ufffd")  # from fonts with broken tables


def read(data: bytes, notes: Options) -> str:
    try:
        pages = [page.extract_text().strip() for page in PdfReader(BytesIO(data)).pages]
    except FileNotDecryptedError:
        raise ArgraphError("This PDF file has a password.") from None
    except Exception as error:  # pypdf raises errors of many types on damaged files
        raise ArgraphError(f"This cannot be read as a PDF file ({error}).") from None
    notes.note("PDF pages without a text layer", pages.count(""))
    # One newline, since a sentence can run on to the next page.
    return "\n".join(filter(None, pages)).translate(_PLAIN)
