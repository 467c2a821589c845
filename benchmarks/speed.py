"""Times every engine through `nlp(text)`, `nlp.pipe` and the command line, against a bare encoder.

    python benchmarks/speed.py [--pipeline P]... [--inputs NAME...] [--stream] [--processes]

The baseline is a float32 roberta-base forward pass over the same texts: the least that AutoAM as
published can cost. Each engine runs in a fresh process on one thread, and is timed in CPU seconds.
Set BASE_PYTHON to the Python of a base install, to time the bundled parser and builders there.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

CORPUS = Path(__file__).parent.parent / "corpus" / "texts"
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
SENTENCE = "Keep the ferry, because it is the only way to the clinic."
BOOK_WORDS = 150_000
BASE_PYTHON = os.environ.get("BASE_PYTHON", sys.executable)
INPUTS: dict[str, list[str]] = {}


def make_inputs() -> dict[str, list[str]]:
    from spacy_argraph.formats import read_graphs

    graphs = list(read_graphs(CORPUS))
    essays = [g.text for g in graphs if g.meta["genre"] == "student essay"]

    def joined(words: int) -> list[str]:
        parts: list[str] = []
        for essay in cycle(essays):
            parts.append(essay)
            if (words := words - len(essay.split())) <= 0:
                break
        return ["\n\n".join(parts)]

    return {
        "sentence": [SENTENCE] * 50,
        "comments": [g.text for g in graphs if g.meta["genre"] == "public comment"][-40:],
        "essays": essays[:12],
        "chapter": joined(BOOK_WORDS // 10),
        "book": joined(BOOK_WORDS),
    }


def timed(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def measure_baseline(texts: list[str]) -> dict[str, float]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModel.from_pretrained("FacebookAI/roberta-base").eval()
    ids = tokenizer(texts, verbose=False)["input_ids"]
    windows = [window[None] for row in ids for window in torch.tensor(row).split(512)]
    with torch.inference_mode():
        model(windows[0][:, :8])
        return {"seconds": timed(lambda: [model(window) and None for window in windows])}


def measure_engine(texts: list[str], pipeline: str | None, builder: str | None) -> dict[str, float]:
    """Start-up counts from after `import spacy`."""
    import spacy  # noqa: F401

    start = process_time()
    plugin = timed(lambda: import_module("spacy_argraph.factories"))  # what spacy.blank adds
    from spacy_argraph.cli.pipeline import load_pipeline

    nlp = load_pipeline(pipeline, builder, "en", threads=1)
    nlp(SENTENCE)
    result = {"start": process_time() - start, "plugin": plugin, "networks": 0.0}
    if hasattr(runtime := getattr(nlp.get_pipe("argument_graph"), "networks", None), "_run"):
        run = runtime._run  # type: ignore[union-attr]

        def counted(*args: Any, **kwargs: Any) -> Any:
            start = process_time()
            outputs = run(*args, **kwargs)
            result["networks"] += process_time() - start
            return outputs

        runtime._run = counted  # type: ignore[union-attr]
    result["call"] = timed(lambda: [nlp(text)._.argument_graph for text in texts])
    share = result["networks"] / result["call"]
    if len(texts) > 1:
        result["pipe"] = timed(lambda: [doc._.argument_graph for doc in nlp.pipe(texts)])
    return result | {"networks": share}


def child(arguments: list[str]) -> tuple[str, Any, float]:
    """Run Python; return its output, its resource use and the time on the clock."""
    start = perf_counter()
    needs_torch = {"--pipeline", "--baseline"} & set(arguments)
    command = [sys.executable if needs_torch else BASE_PYTHON, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | ONE_THREAD) as process:
        output = process.stdout.read().decode()  # type: ignore[union-attr]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return output, usage, perf_counter() - start


def command_line(texts: list[str], options: list[str]) -> tuple[Any, float]:
    with TemporaryDirectory() as folder:
        source = Path(folder) / "texts.jsonl"
        source.write_text("".join(json.dumps({"text": t}) + "\n" for t in texts), encoding="utf-8")
        output = ["-o", f"{folder}/graphs.jsonl"]
        return child(["-m", "spacy_argraph", "parse", str(source), *output, *options])[1:]


def measure(name: str, *options: str) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        (source := Path(folder) / "texts.json").write_text(json.dumps(INPUTS[name]))
        output, usage, _ = child([__file__, "--measure", str(source), *options])
    return json.loads(output) | {"megabytes": megabytes(usage)}


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def engines_table(names: list[str], engines: list[list[str]]) -> None:
    print("| Input | Engine | Words a second | `nlp(text)` | `nlp.pipe` | Command line | "
          "In networks | Peak MB | Start-up (plugin), s |\n" + "| --- " * 9 + "|")  # fmt: skip
    for name in names:
        words = sum(len(text.split()) for text in INPUTS[name])
        # The baseline is linear by construction, and would take many minutes on the book.
        base = None if name == "book" else measure(name, "--baseline")["seconds"]
        if base:
            print(f"| {name} | baseline | {words / base:,.0f} | | | | | | |")

        def ratio(seconds: float | None, base: float | None = base) -> str:
            return (
                "" if seconds is None else f"{base / seconds:.1f}x" if base else f"{seconds:.1f} s"
            )

        for options in engines:
            if name == "book" and "--builder" in options:
                continue  # beyond a builder's limit of units
            if name not in ("essays", "comments") and "--pipeline" in options:
                continue  # a large encoder would take as long as the baseline
            found = measure(name, *options)
            usage, _ = command_line(INPUTS[name], [*options, "--threads", "1"])
            cells = [
                *(name, Path(options[-1]).name if options else "bundled"),
                f"{words / found['call']:,.0f}",
                *map(ratio, (found["call"], found.get("pipe"), usage.ru_utime + usage.ru_stime)),
                f"{found['networks']:.0%}" if found["networks"] else "",
                f"{found['megabytes']:,.0f}",
                f"{found['start']:.2f} ({found['plugin']:.3f})",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


def runs_table(texts: list[str], runs: list[tuple[int, int]]) -> None:
    """The bundled parser on the command line, for each number of documents and of processes."""
    print("\n| Documents | Processes | Seconds | CPU seconds | Peak MB |\n" + "| --- " * 5 + "|")
    for count, processes in runs:
        options = ["--threads", "1", "--n-process", str(processes)]
        usage, seconds = command_line(list(islice(cycle(texts), count)), options)
        times = f"{seconds:.1f} | {usage.ru_utime + usage.ru_stime:.1f}"
        print(f"| {count:,} | {processes} | {times} | {megabytes(usage):,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pipeline", action="append", default=[], help="also time this pipeline")
    parser.add_argument("--builder", action="append", help="default: discourse and density")
    parser.add_argument("--inputs", nargs="*", help="sentence, comments, essays, chapter, book")
    parser.add_argument("--stream", action="store_true", help="add 5,000 and 50,000 documents")
    parser.add_argument("--processes", action="store_true", help="add one and two processes")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--baseline", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        texts = json.loads(arguments.measure.read_text())
        engine = (*arguments.pipeline, None)[0], (*(arguments.builder or ()), None)[0]
        found = measure_baseline(texts) if arguments.baseline else measure_engine(texts, *engine)
        print(json.dumps(found))
        return
    # In a child, because each later child's peak memory starts from this process's.
    with ProcessPoolExecutor(1) as pool:
        INPUTS.update(pool.submit(make_inputs).result())
    builders = [["--builder", name] for name in arguments.builder or ("discourse", "density")]
    engines = [[], *builders, *(["--pipeline", name] for name in arguments.pipeline)]
    engines_table(list(INPUTS) if arguments.inputs is None else arguments.inputs, engines)
    if arguments.stream:
        runs_table([f"Keep route {i}." for i in range(50_000)], [(5_000, 1), (50_000, 1)])
    if arguments.processes:
        runs_table(INPUTS["comments"], [(1_000, 1), (1_000, 2)])


if __name__ == "__main__":
    main()
