"""The steps of `project.yml`. Each works out paths and settings, then runs a stock command."""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import corpora
from spacy.util import load_config

from spacy_argraph import ArgraphError
from spacy_argraph.formats import write_graphs
from spacy_argraph.runtime import BUNDLED

ABLATIONS = {
    "AutoAM": None,
    "without stratified learning rates": "stratified_rates",
    "without ArguAtten": "attention",
    "without the distance vector": "distance",
}
# The open corpora have several times as many texts as the configs' schedules are made for.
OPEN_SCHEDULE = {"vars.epochs": "2", "vars.batch_size": "4"}


@dataclass(frozen=True)
class Run:
    """The project's variables. An empty one leaves the config's own value."""

    corpus: str
    config: str
    local: str
    lang: str
    encoder: str
    seed: str
    gpu: str
    start_from: str
    overrides: str
    variant: str = ""
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def options(self) -> list[str]:
        """`overrides` has no dashes, because spaCy would take its value for another option."""
        return [f"--{word}" for word in shlex.split(self.overrides)]

    @property
    def name(self) -> str:
        return f"{Path(self.config).stem}-{self.data.name}{self.variant}"

    @property
    def data(self) -> Path:
        return Path("data") / Path(self.corpus).resolve().stem

    @property
    def model(self) -> Path:
        return Path("training") / self.name / "model-best"

    @property
    def metrics(self) -> Path:
        return Path("metrics") / f"{self.name}.json"


def fetch(run: Run) -> None:
    sizes = (
        f"{len(graphs)} {part}" for part, graphs in corpora.load(run.corpus, run.local).items()
    )
    print(f"{run.corpus}: {', '.join(sizes)} documents")


def convert(run: Run) -> None:
    splits = corpora.load(run.corpus, run.local)
    for part in ("train", "dev", "test"):
        file = run.data / f"{part}.spacy"
        if part in splits:
            write_graphs(splits[part], file, lang=run.lang, force=True, inputs=[run.corpus])
        else:
            file.unlink(missing_ok=True)


def train(run: Run) -> None:
    config = Path(run.config) if run.config.endswith(".cfg") else Path(f"configs/{run.config}.cfg")
    has_epochs = "epochs" in load_config(config).get("vars", {})
    settings = {
        "paths.train": str(run.data / "train.spacy"),
        "paths.dev": str(run.data / "dev.spacy"),
        "paths.start_from": run.start_from,
        "nlp.lang": run.lang,
        "vars.encoder": run.encoder,
        "system.seed": run.seed,
        **(
            OPEN_SCHEDULE
            if run.corpus in corpora.OPEN and has_epochs and config.stem != "bundled"
            else {}
        ),
        **run.settings,
    }
    options = [part for key, value in settings.items() if value for part in (f"--{key}", value)]
    options += ["--output", str(run.model.parent), "--gpu-id", run.gpu, *run.options]
    if run.start_from and Path(run.start_from).resolve().parent == run.model.parent.resolve():
        raise ArgraphError(f"Training would replace {run.start_from}: start from a copy of it.")
    _python("spacy", "train", str(config), *options)


def evaluate(run: Run) -> None:
    """On the test set, or on dev where the corpus has none."""
    gold = next(f for f in (run.data / "test.spacy", run.data / "dev.spacy") if f.exists())
    stem = str(run.metrics.with_suffix(""))
    options = ["--pipeline", str(run.model), "--save-predictions", stem, "--force", "--json"]
    scores = _python(
        "spacy_argraph", "evaluate", str(gold), *options, "--bootstrap", "1000", read=True
    )
    run.metrics.write_text(scores, encoding="utf-8")
    print(f"On {gold}, with all figures in {run.metrics}:")
    for name in ("span", "component", "relation", "gold_type", "gold_link", "gold_label"):
        print(f"  {name + '_f':14}{json.loads(scores)[name + '_f']:6.1%}")


def package(run: Run, pipeline: Path | None = None) -> None:
    Path("packages").mkdir(exist_ok=True)
    name = "argraph_" + "".join(c if c.isascii() and c.isalnum() else "_" for c in run.name.lower())
    options = ["--name", name + ("_compiled" if pipeline else ""), "--version", "0.1.0", "--force"]
    _python(
        "spacy", "package", str(pipeline or run.model), "packages", *options, "--build", "wheel"
    )


def compiled(run: Run) -> Path:
    target = run.model.with_name("model-compiled")
    _python("spacy_argraph", "compile", str(run.model), str(target), "--force")
    return target


def package_compiled(run: Run) -> None:
    package(run, compiled(run))


def bundle(run: Run) -> None:
    run = replace(run, corpus="open", config="bundled", lang="en", start_from="")
    convert(run)
    train(run)
    shutil.copytree(compiled(run) / "argument_graph", BUNDLED, dirs_exist_ok=True)


def reproduce(run: Run) -> None:
    for corpus, batch_size in (("cdcp-merged", "16"), ("essays-no-stances", "2")):
        settings = {"vars.batch_size": batch_size}
        _measure(replace(run, corpus=corpus, config="autoam-paper", settings=settings))


def ablate(run: Run) -> None:
    rows = ["| | Type | Link, macro | Link | Relation type | Mean |", "| --- " * 6 + "|"]
    for name, switch in ABLATIONS.items():
        off = {f"components.argument_graph.model.{s}": "false" for s in ("find_spans", switch) if s}
        off |= {f"training.score_weights.{task}_f": "0" for task in ("component", "relation")}
        variant = f"-no-{switch or 'ablation'}"
        scores = _measure(
            replace(run, corpus="cdcp-merged", config="autoam-small", variant=variant, settings=off)
        )
        cells = (scores[f"gold_{k}_f"] for k in ("type", "link_macro", "link", "label", "average"))
        rows.append(f"| {name} | " + " | ".join(f"{100 * cell:.1f}" for cell in cells) + " |")
    print("\n".join(rows))


def builders(run: Run) -> None:
    """The paper's Table 1; `overrides` holds the benchmark's own options."""
    for name in ("microtexts", "microtexts-aif", "essays"):
        folder = corpora.fetch(name, run.local).parent
    command = [
        "benchmarks/builders_table.py",
        "--corpora",
        str(folder),
        *run.options,
    ]
    subprocess.run([sys.executable, *command], check=True)


def _measure(run: Run) -> dict[str, float]:
    for step in (convert, train, evaluate):
        step(run)
    return json.loads(run.metrics.read_text(encoding="utf-8"))


def _python(module: str, *arguments: str, read: bool = False) -> str:
    output = subprocess.PIPE if read else None
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.run(command, check=True, stdout=output, encoding="utf-8").stdout


def main() -> None:
    functions = (fetch, convert, train, evaluate, package, package_compiled)
    steps = {f.__name__: f for f in (*functions, bundle, reproduce, ablate, builders)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("variables", nargs="*", metavar="NAME=VALUE")
    arguments = parser.parse_args()
    try:
        steps[arguments.step](Run(**dict(pair.split("=", 1) for pair in arguments.variables)))
    except ArgraphError as error:
        sys.exit(f"Error: {error}")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
