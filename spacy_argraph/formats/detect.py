"""Which format a file is in, and which one an output's name asks for."""

from pathlib import Path

from .files import File
from .records import read_object, read_records

_READ_BY_SUFFIX = {".spacy": "spacy", ".ann": "brat", ".xml": "microtext"}
_WRITE_BY_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".txt": "tree",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".spacy": "spacy",
    ".aif": "aif",
    ".aif.json": "aif",
    ".arguebuf": "arguebuf",
    ".arguebuf.json": "arguebuf",
    ".argdown": "argdown",
    ".ad": "argdown",
    ".dot": "dot",
    ".gv": "dot",
    ".graphml": "graphml",
}


def input_format(file: File) -> str | None:
    suffix = Path(file.name).suffix.lower()
    if file.name.lower().endswith(".ann.json"):
        return "cdcp"
    if file.name.endswith(".txt.json"):  # parser output, in CDCP's archive
        return None
    if suffix in (".jsonl", ".ndjson"):
        with file.open("rb") as stream:
            _, first = next(read_records(stream, file), ("", {}))
        is_prodigy = "components" not in first and ("answer" in first or "spans" in first)
        return "prodigy" if is_prodigy else "jsonl"
    if suffix in (".json", ".aif", ".arguebuf"):
        return _json_format(file)
    if suffix == ".txt":
        with file.open("rb") as stream:
            # The marks are ASCII, so the encoding does not matter.
            start = stream.read(400).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \r\n")
        if start.startswith(b"=== ") and b" | " in start:
            return "markup"
        if start.startswith(b"Discussion Title:"):
            return "kialo"
    return _READ_BY_SUFFIX.get(suffix)


def output_format(path: Path) -> str | None:
    name = path.name.lower()
    return next((f for suffix, f in _WRITE_BY_SUFFIX.items() if name.endswith(suffix)), None)


def _json_format(file: File) -> str | None:
    record = read_object(file)
    nodes = record.get("nodes")
    if "AIF" in record:
        return "xaif"
    if isinstance(nodes, list):
        if "analysis" in record:
            return "ova"
        first = nodes[0] if nodes and isinstance(nodes[0], dict) else {}
        return "sadface" if "id" in first else "aif"
    return "arguebuf" if isinstance(nodes, dict) or "libraryVersion" in record else None
