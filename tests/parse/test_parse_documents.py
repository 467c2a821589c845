"""Text, Word and PDF files, folders and standard input."""

import io
import shutil
import sys
from pathlib import Path

import pytest

TEXT = "# Ferry\r\n\r\n- We should keep it.\r\n- It costs £20, and the café is open.\r\n"


def texts(run):
    return {record["id"]: record["text"] for record in run.records}


def pdf(*pages, password=None):
    """A PDF file with the given lines on each page."""
    pypdf = pytest.importorskip("pypdf")
    name, table = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    font = table({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    writer = pypdf.PdfWriter()
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[name("/Resources")] = table({name("/Font"): table({name("/F"): font})})
        content = pypdf.generic.ContentStream(None, writer)
        shown = "".join(f"({line}) Tj T* " for line in lines)
        content.set_data(f"BT /F 11 Tf 14 TL 50 750 Td {shown}ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()


def test_every_encoding_gives_the_same_graph(parse):
    names = ["utf-8.md", "utf-8-sig.md", "utf-16.md", "cp1252.md"]
    for name in names:
        Path(name).write_bytes(TEXT.encode(Path(name).stem))
    first, *others = [record | {"id": None} for record in parse(*names).records]
    assert first["text"] == TEXT and first["relations"] and others == [first] * 3


def test_word_paragraphs_tables_and_tracked_changes(parse):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    paragraph = document.add_paragraph("We should ")._p
    space = docx.oxml.ns.nsdecls("w")
    for change in (
        f"<w:del {space}><w:r><w:delText>sell</w:delText></w:r></w:del>",
        f"<w:moveFrom {space}><w:r><w:t>moved</w:t></w:r></w:moveFrom>",
        f'<w:ins {space}><w:r><w:t>keep it.</w:t><w:footnoteReference w:id="1"/></w:r></w:ins>',
    ):
        paragraph.append(docx.oxml.parse_xml(change))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Reasons"
    table.cell(1, 0).text = "It is cheap."
    table.cell(1, 1).add_table(1, 1).cell(0, 0).text = "It is safe."
    document.add_paragraph("Thank you.")
    document.save("essay.docx")
    run = parse("essay.docx")
    paragraphs = ["We should keep it.", "Reasons", "It is cheap.", "It is safe.", "Thank you."]
    assert texts(run) == {"essay": "\n\n".join(paragraphs)}
    assert "footnotes and endnotes left out: 1" in run.err


def test_a_pdf_without_a_text_layer_keeps_its_place(parse):
    Path("a.pdf").write_bytes(pdf(["We should keep the ferry,", "because it is"], ["cheap."]))
    Path("scan.pdf").write_bytes(pdf([]))
    run = parse("scan.pdf", "a.pdf")
    assert texts(run) == {"scan": "", "a": "We should keep the ferry,\nbecause it is\ncheap."}
    assert [record["meta"].get("empty") for record in run.records] == [True, None]
    assert run.status == 0 and "2 documents (1 empty)" in run.err
    assert "PDF pages without a text layer: 1" in run.err


def test_unreadable_files_are_reported_and_the_others_finish(parse):
    pytest.importorskip("docx")
    Path("a.docx").write_text("no archive")
    Path("b.pdf").write_bytes(pdf(["Keep it."])[:200])
    Path("c.pdf").write_bytes(pdf(["Keep it."], password="secret"))
    Path("d.txt").write_bytes(bytes(100))
    Path("e.txt").write_text("Keep it.")
    run = parse(".")
    assert run.status == 1 and "5 documents (4 failed)" in run.err
    assert ["error" in record["meta"] for record in run.records] == [True] * 4 + [False]
    assert "Document 'c' failed: c.pdf: This PDF file has a password." in run.err


def test_a_missing_extra_is_one_sentence(parse, monkeypatch):
    monkeypatch.setitem(sys.modules, "docx", None)
    monkeypatch.delitem(sys.modules, "spacy_argraph.inputs.docx", raising=False)
    Path("a.docx").write_text("any")
    run = parse("a.docx")
    assert run.status == 1 and run.err.count("\n") == 1 and '".[formats]"' in run.err


def test_folders_and_archives_in_name_order_with_ids_of_their_own(parse):
    Path("essays/9b").mkdir(parents=True)
    for name in ("b.v2.txt", "9b/a.txt", "c.txt", "c.md", ".hidden.txt", "~$a.docx", "photo.png"):
        Path("essays", name).write_text("Keep it.")
    run = parse("essays")
    assert list(texts(run)) == ["9b/a", "b.v2", "essays/c.md", "essays/c.txt"]
    assert run.err == "Reading essays: .png files skipped: 1.\n"
    archive = shutil.make_archive("all", "zip", "essays")
    assert list(texts(parse(archive)))[:2] == ["9b/a", "b.v2"]


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        (b"Keep it.", [], {"stdin": "Keep it."}),
        (b"", [], {"stdin": ""}),
        (b'{"id": "a", "text": "Keep it."}\n', [], {"a": "Keep it."}),
        (b'{"so" he said.', ["--from", "text"], {"stdin": '{"so" he said.'}),
        (b"n,view\n1,Keep it.\n", ["--text-column", "view"], {"stdin-1": "Keep it."}),
    ],
)
def test_standard_input(parse, data, options, expected):
    assert texts(parse("-", *options, stdin=data)) == expected
