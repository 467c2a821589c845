"""The corpora that the project knows: where each comes from, and how it is split."""

import csv
import hashlib
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlretrieve

from spacy_argraph import ArgraphError, ArgumentGraph
from spacy_argraph.formats import read_graphs

ROOT = Path(__file__).parent.parent
Splits = dict[str, list[ArgumentGraph]]

_ESSAYS = (
    "https://github.com/ArneBinder/pie-datasets/raw/83fb46f904b13f335b6da3cce2fc7004d802ce4e"
    "/data/datasets/ArgumentAnnotatedEssays-2.0/"
)
_MICROTEXTS = "6707c133de713130cabe647f2f218681d65fdc15"
_ARGUEBASE = "807123a3d5033cd5099ac7cf638b8e1936887b69"


@dataclass(frozen=True)
class Download:
    url: str
    # For an archive: each folder to make, and where it is inside. Otherwise the file's checksum.
    folders: dict[str, str] | None = None
    sha256: str | None = None


@dataclass(frozen=True)
class Source:
    notice: str
    downloads: list[Download]


SOURCES = {
    "essays": Source(
        "Argument Annotated Essays v2 (Stab and Gurevych 2017): for research only. "
        "Do not redistribute them, and do not use a model trained on them commercially.",
        [
            Download(
                _ESSAYS + "brat-project-final.zip",
                sha256="9f49a6d388896d0f390445592ccc9dbfc87325553e3fe3f988eb252de7cdc4b5",
            ),
            Download(
                _ESSAYS + "train-test-split.csv",
                sha256="903176797ea73c45e3848019bc390882a2bdab520e5feb4b28fd75d95ec44285",
            ),
        ],
    ),
    "cdcp": Source(
        "Cornell eRulemaking Corpus (Park and Cardie 2018): Open Database License.",
        [
            Download(
                "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip",
                {part: f"cdcp/{part}" for part in ("train", "test")},
            )
        ],
    ),
    "abstrct": Source(
        "AbstRCT (Mayer, Cabrio and Villata 2020): for non-commercial use only.",
        [
            Download(
                "https://gitlab.com/tomaye/abstrct/-/archive/master/abstrct-master.zip",
                {
                    part: f"abstrct-master/AbstRCT_corpus/data/{part}/neoplasm_{part}"
                    for part in ("train", "dev", "test")
                },
            )
        ],
    ),
    "microtexts": Source(
        "Argumentative microtexts (Peldszus and Stede 2016): CC BY-NC-SA 4.0, non-commercial.",
        [
            Download(
                f"https://github.com/peldszus/arg-microtexts/archive/{_MICROTEXTS}.zip",
                {lang: f"arg-microtexts-{_MICROTEXTS}/corpus/{lang}" for lang in ("en", "de")},
            )
        ],
    ),
    "microtexts-aif": Source(
        "The microtexts as AIFdb serves them: CC BY-NC-SA 4.0, non-commercial.",
        [
            Download(
                f"https://github.com/recap-utr/arguebase-public/archive/{_ARGUEBASE}.zip",
                {".": f"arguebase-public-{_ARGUEBASE}/microtexts/format=aif,lang=en"},
            )
        ],
    ),
}


def fetch(name: str, local: str = "") -> Path:
    """The folder of a source: inside `local` if that is given, otherwise downloaded once."""
    source, folder = SOURCES[name], Path(local or ROOT / "assets") / name
    print(source.notice, file=sys.stderr)
    if folder.is_dir():
        return folder
    if local:
        raise ArgraphError(f"There is no folder {folder}.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        ready = Path(scratch) / name
        ready.mkdir()
        for download in source.downloads:
            _download(download, Path(scratch), ready)
        ready.rename(folder)
    return folder


def _download(download: Download, scratch: Path, ready: Path) -> None:
    file = (scratch if download.folders else ready) / download.url.rsplit("/", 1)[1]
    try:
        urlretrieve(download.url, file)
        if download.folders:
            shutil.unpack_archive(file, scratch / "archive")
            for part, inside in download.folders.items():
                shutil.copytree(scratch / "archive" / inside, ready / part, dirs_exist_ok=True)
    except OSError as error:
        raise ArgraphError(
            f"Could not fetch {download.url} ({error}): get the corpus another way, "
            "and name the folder that holds it with --vars.local."
        ) from None
    if download.sha256 and hashlib.sha256(file.read_bytes()).hexdigest() != download.sha256:
        raise ArgraphError(f"{download.url} does not have the expected checksum.")


def _with_dev(train: list[ArgumentGraph], test: list[ArgumentGraph]) -> Splits:
    """Dev is every tenth training document in name order."""
    rest = [graph for i, graph in enumerate(train) if i % 10 != 9]
    return {"train": rest, "dev": train[9::10], "test": test}


def _essays(folder: Path, stances: bool = True) -> Splits:
    with open(folder / "train-test-split.csv", encoding="utf-8") as file:
        part = {row["ID"]: row["SET"] for row in csv.DictReader(file, delimiter=";")}
    graphs = list(read_graphs(folder / "brat-project-final.zip", stances=stances))
    return _with_dev(*([g for g in graphs if part[g.id] == name] for name in ("TRAIN", "TEST")))


def _cdcp(folder: Path, merged: bool = False) -> Splits:
    parts = (list(read_graphs(folder / part, "cdcp", merged=merged)) for part in ("train", "test"))
    return _with_dev(*parts)


def _abstrct(folder: Path) -> Splits:
    """Partial-Attack counts as an attack, as in published scores."""

    def merged(graph: ArgumentGraph) -> ArgumentGraph:
        relations = (replace(r, label=r.label.removeprefix("Partial-")) for r in graph.relations)
        return replace(graph, relations=tuple(relations))

    return {p: list(map(merged, read_graphs(folder / p))) for p in ("train", "dev", "test")}


def _open(folder: str, genre: str = "") -> Splits:
    """Dev is the texts whose id ends in 0. Its tests are the public corpora, so it has none."""
    texts = read_graphs(ROOT / "corpus" / folder, "markup")
    graphs = [graph for graph in texts if genre in graph.meta["genre"]]
    dev = [graph for graph in graphs if str(graph.id).endswith("0")]
    return {"train": [graph for graph in graphs if not str(graph.id).endswith("0")], "dev": dev}


def _own(path: Path) -> Splits:
    """A folder's train, dev and test parts if it has them; otherwise a tenth each is held out."""
    names = {part.name.split(".")[0]: part for part in path.iterdir()} if path.is_dir() else {}
    parts = {p: list(read_graphs(names[p])) for p in ("train", "dev", "test") if p in names}
    if "train" not in parts:
        graphs = list(read_graphs(path))
        parts = {"train": [g for i, g in enumerate(graphs) if i % 10 != 4], "test": graphs[4::10]}
    splits = parts if "dev" in parts else _with_dev(parts["train"], parts.get("test", []))
    if not splits["dev"]:
        raise ArgraphError(f"{path} has too few documents to hold some out: annotate at least 11.")
    return {name: graphs for name, graphs in splits.items() if graphs}


# The project's own corpora: the folder of each, and a word that its texts' genres must contain.
OPEN = {"open": ("texts", ""), "open-essays": ("texts", "essay"), "open-comments": ("comments", "")}
# Each public corpus's source, its reader, and how many documents that has to find.
CORPORA: dict[str, tuple[str, Callable[[Path], Splits], int]] = {
    "essays": ("essays", _essays, 402),
    "essays-no-stances": ("essays", partial(_essays, stances=False), 402),
    "cdcp": ("cdcp", _cdcp, 731),
    "cdcp-merged": ("cdcp", partial(_cdcp, merged=True), 731),
    "abstrct": ("abstrct", _abstrct, 500),
    "microtexts-en": ("microtexts", lambda folder: _own(folder / "en"), 112),
    "microtexts-de": ("microtexts", lambda folder: _own(folder / "de"), 112),
}


def load(corpus: str, local: str = "") -> Splits:
    """The splits of one of `OPEN` or `CORPORA`, or of the user's own file or folder."""
    if corpus in OPEN:
        return _open(*OPEN[corpus])
    if corpus not in CORPORA:
        if not Path(corpus).exists():
            raise ArgraphError(f"{corpus!r} is no path, nor one of {', '.join(OPEN | CORPORA)}.")
        return _own(Path(corpus))
    source, read, expected = CORPORA[corpus]
    folder = fetch(source, local)
    splits = read(folder)
    if (found := sum(map(len, splits.values()))) != expected:
        raise ArgraphError(f"{folder} holds {found} documents, but {corpus} has {expected}.")
    return splits
