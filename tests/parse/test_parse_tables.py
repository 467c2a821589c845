"""CSV, JSON Lines and Parquet inputs."""

import csv
import datetime
import io
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argraph import ArgraphError
from spacy_argraph.formats.options import Options
from spacy_argraph.inputs import Columns, count_documents, find_sources, read_documents
from spacy_argraph.inputs.csv import rows

TABLE = (
    'id,email,comment\na,a@example.org,"It costs £20, sadly.\nKeep it."\nb,b@example.org,Café?\n'
)
EXPECTED = [("a", "It costs £20, sadly.\nKeep it."), ("b", "Café?")]


def documents(name, data=None, **chosen):
    if data is not None:
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    columns = Columns(**chosen)
    with find_sources([name], None, columns) as sources:
        return list(read_documents(sources, columns, Options()))


def read(data, name="t.csv", **chosen):
    return [(d.id, d.text) for d in documents(name, data, **chosen)]


def delimited(delimiter, **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(csv.reader(io.StringIO(TABLE)))
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        delimited("\t").encode("utf-16"),
        delimited(";"),
        delimited("|", quoting=csv.QUOTE_ALL, lineterminator="\r"),
        "sep=;\n" + delimited(";"),
        "Ferry survey, 2nd round\n\n" + TABLE,
        "Comments\n" + TABLE,
        "Comments;;\n;;\n" + delimited(";"),
        "\n" + TABLE.replace("\nb,", "\n\n,,\nb,") + ",,\n\n",
        TABLE.replace("id,email,comment", "ID, Email, Comment "),
        TABLE.replace("\nb,", "\nid,email,comment\nb,"),
        TABLE.replace("Café?", "Café?,,"),
    ],
)
@pytest.mark.parametrize("chosen", [{}, {"text": "comment", "id": "id"}])
def test_a_table_reads_the_same_however_it_was_saved(data, chosen):
    assert read(data, **chosen) == EXPECTED


@pytest.mark.parametrize(
    ("data", "chosen", "message"),
    [
        ("id;remarks\n1;Yes, do\n", {}, "No column is the text: .* one of 'id', 'remarks'"),
        ("Comments\nid;remarks\n1;Yes\n2;No\n", {}, "one of 'id', 'remarks'"),
        ("id,kind,remarks\n1,comment,Yes\n", {}, "one of 'id', 'kind', 'remarks'"),
        ("comment,response\nYes,No\n", {}, "Several columns could be the text"),
        ("text,text\nYes,No\n", {}, "Several columns"),
        (TABLE, {"text": "body"}, "t.csv: No column is named 'body'"),
        (TABLE, {"id": "key"}, "--id-column"),
        (TABLE, {"keep": ("town",)}, "--keep-column"),
        (TABLE, {"keep": ("error",)}, "--keep-column Error"),
        ('id,text\n1,"Yes\n\nthen"\n2,"No\n3,Maybe\n', {}, "t.csv, line 5: The row's quotes"),
        ("\n", {}, "The table is empty"),
        (TABLE.encode("utf-16-le"), {}, "without a byte order mark"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(data, chosen, message):
    with pytest.raises(ArgraphError, match=message):
        read(data, **chosen)


def test_a_table_of_one_column():
    data = 'Text\n"Yes, do."\n""\n\nNo; never.\n'
    assert read(data) == [("t-1", "Yes, do."), ("t-2", ""), ("t-3", "No; never.")]


def test_a_shifted_row_fails_and_gives_away_no_cell():
    data = "name,text,town\nDoe, J.,Keep it.,Harbour\nRoe,Sell it.,Hill\n"
    shifted, fine = documents("t.csv", data, keep=("town",))
    assert (shifted.id, shifted.text, list(shifted.meta)) == ("t-1", "", ["error"])
    assert "t.csv, line 2" in shifted.meta["error"]
    assert (fine.text, fine.meta) == ("Sell it.", {"town": "Hill"})


def test_long_cells_and_a_late_accent_survive_the_chunks():
    long = "Ça va.\r\n" * 30_000 + "Fin."
    assert read(f'id,text\na,"{long}"\n') == [("a", long)]
    late = "id,text\n" + "a,Plain words here.\n" * 9000 + "z,It costs £20.\n"
    assert read(late.encode("cp1252"))[-1] == ("z", "It costs £20.")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text("ab é£,;|\t\"'\r\n\u2028", max_size=12).map(str.strip), max_size=8),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_writes_is_read_back(texts, delimiter):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    found = rows(io.BytesIO(out.getvalue().encode()), "t", Columns(), Options())
    assert [(d.id, d.text) for d in found] == [(str(i), t) for i, t in enumerate(texts)]


def test_a_table_is_never_held_in_memory():
    data = io.BytesIO(b"id,text\n" + (b"a," + b"Keep the ferry. " * 100 + b"\n") * 5000)
    read(TABLE)  # the imports
    tracemalloc.start()
    try:
        assert sum(1 for _ in rows(data, "t", Columns(), Options())) == 5000
        assert tracemalloc.get_traced_memory()[1] < data.tell() / 4
    finally:
        tracemalloc.stop()


def test_json_lines_carry_ids_meta_and_kept_fields_only():
    data = (
        '{"id": 0, "Text": "Yes.", "email": "a@example.org", "meta": {"round": 2, "empty": true}}\n'
        '\n{"text": null, "town": ["Hill"]}\n{"id": "c"}\n{"id": "d", "text": 5}\n'
    )
    first, second, third, fourth = documents("t.jsonl", data, keep=("town",))
    assert (first.id, first.text, first.meta) == ("0", "Yes.", {"round": 2, "town": None})
    assert (second.id, second.text, second.meta) == ("t-2", "", {"town": ["Hill"]})
    assert third.meta["error"] == "t.jsonl, line 4: The record has no 'Text'."
    assert fourth.meta["error"] == "Its 'text' is not a string."


def test_json_nested_very_deep_is_refused():
    with pytest.raises(ArgraphError, match="line 1: The JSON is nested"):
        read('{"text": ' + "[" * 100_000 + "]" * 100_000 + "}", "t.jsonl")


def test_parquet_in_and_out(parse):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    texts = ["We should keep it. It is cheap.", None]
    day = datetime.date(2024, 5, 1)
    table = {"id": [7, 8], "Body": texts, "day": [day, None], "email": ["a@example.org"] * 2}
    pq.write_table(pa.table(table), "in.parquet")
    records = parse("in.parquet", "--keep-column", "day").records
    assert [(r["id"], r["meta"]["day"]) for r in records] == [("7", "2024-05-01"), ("8", None)]
    assert parse("in.parquet", "--keep-column", "day", "-o", "out.parquet").status == 0
    written = pq.read_table("out.parquet").to_pylist()
    assert written[0]["relations"] == records[0]["relations"] != []
    assert "2024-05-01" in written[0]["meta"] and "example.org" not in str(written)
    with pytest.raises(ArgraphError, match=r"bad\.parquet: This cannot be read as a Parquet"):
        read("no table", "bad.parquet")


def test_documents_are_counted_for_the_progress_bar():
    Path("t.csv").write_text(TABLE, encoding="utf-8")
    Path("a.txt").write_text("Yes.")
    with find_sources(["t.csv", "a.txt"], None, Columns()) as sources:
        assert count_documents(sources, Columns()) == 3
    with find_sources(["t.csv", "-"], "csv", Columns()) as sources:
        assert count_documents(sources, Columns()) is None
