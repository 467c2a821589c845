"""Word documents: paragraphs, tables and text boxes, with tracked changes accepted."""

from io import BytesIO
from zipfile import ZipFile

from ..errors import ArgraphError, needs_extra
from ..formats.options import Options

with needs_extra("formats", "Reading Word files"):
    import docx

MAX_UNPACKED = 2**28  # bytes

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Deleted text, moved text at its old place, and the copy of a text box for old versions of Word.
_HIDDEN = ".//w:del | .//w:moveFrom | .//*[local-name() = 'Fallback']"


def read(data: bytes, notes: Options) -> str:
    try:
        with ZipFile(BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        body = docx.Document(BytesIO(data)).element.body if size <= MAX_UNPACKED else None
    except Exception:  # python-docx passes on whatever zipfile and lxml raise
        raise ArgraphError("This Word file is damaged, has a password, or is no .docx.") from None
    if body is None:
        raise ArgraphError("This Word file unpacks to more than 256 MiB: save it as text.")
    for element in body.xpath(_HIDDEN):
        element.getparent().remove(element)
    references = body.xpath(".//w:footnoteReference | .//w:endnoteReference")
    notes.note("footnotes and endnotes left out", len(references))
    # python-docx's own `paragraphs` miss tables, insertions, content controls and text boxes.
    paragraphs = (
        "".join(r.text for r in p.iter(f"{_W}r") if next(r.iterancestors(f"{_W}p")) is p)
        for p in body.iter(f"{_W}p")
    )
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
