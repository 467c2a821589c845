"""Time the viewer in headless Chromium: python benchmarks/viewer_speed.py

The documents are the project's own corpus, repeated as needed, with random scores. Writing is
timed in process CPU time; the browser in wall time, as the median of three fresh pages.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from spacy_argraph import ArgumentGraph
from spacy_argraph.formats import read_graphs
from spacy_argraph.render import write_html

TEXTS = Path(__file__).parent.parent / "corpus" / "texts"
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def documents(count: int) -> Iterator[ArgumentGraph]:
    generator = random.Random(0)
    graphs = [graph for path in sorted(TEXTS.glob("*.txt")) for graph in read_graphs(path)]
    generator.shuffle(graphs)
    for number, graph in enumerate(islice(cycle(graphs), count), 1):
        record = graph.to_dict()
        record["id"] = f"text-{number}"
        for item in record["components"] + record["relations"]:
            item["score"] = round(generator.betavariate(5, 1), 4)
        yield ArgumentGraph.from_dict(record)


def book(graphs: Iterable[ArgumentGraph], words: int) -> ArgumentGraph:
    """Documents joined as the sections of one, until it has that many words."""
    components: list[tuple[Any, ...]] = []
    text, relations = "", []
    for section, graph in enumerate(graphs):
        shift, first = len(text), len(components)
        text += graph.text + "\n\n"
        for c in graph.components:
            components.append((shift + c.start_char, shift + c.end_char, c.label, c.score, section))
        for r in graph.relations:
            ends = (first + graph.index(r.source), first + graph.index(r.target))
            relations.append((*ends, r.label, r.score))
        if (words := words - len(graph.text.split())) <= 0:
            break
    return ArgumentGraph.build(text, components, relations)


def visit(page: Page, path: Path, count: int) -> Iterator[str]:
    """Use the page, and name each step once it is done."""
    page.goto(path.as_uri())
    page.wait_for_selector("#list a" if count > 1 else ".ag-node")
    yield "open"
    if count > 1:
        page.fill("#search", f"text-{count}")
        page.wait_for_selector("#list li:only-child")
        yield "first search"
        page.click("#list a")
        page.wait_for_selector(f"h1:has-text('text-{count}')")
        yield "open the last document"
    page.fill("#slider", "0.8")
    yield "move the slider"


def measure(browser: Browser, graphs: list[ArgumentGraph], path: Path) -> None:
    started = time.process_time()
    with path.open("w") as stream:
        write_html(graphs, stream)
    writing = time.process_time() - started
    words = sum(len(graph.text.split()) for graph in graphs)
    components = sum(len(graph.components) for graph in graphs)
    print(f"{path.stem}: {words:,} words, {components:,} components")
    print(f"  write: {writing:.2f} s, {path.stat().st_size / 1e6:.1f} MB")
    times: dict[str, list[float]] = {}
    for _ in range(3):
        with browser.new_page() as page:
            started = time.perf_counter()
            for step in visit(page, path, len(graphs)):
                page.evaluate(PAINTED)
                times.setdefault(step, []).append(time.perf_counter() - started)
                started = time.perf_counter()
    for step, seconds in times.items():
        print(f"  {step}: {statistics.median(seconds):.2f} s (slowest {max(seconds):.2f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=5_000)
    parser.add_argument("--book-words", type=int, default=150_000)
    arguments = parser.parse_args()
    graphs = list(documents(arguments.documents))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        measure(browser, graphs, Path(folder) / "documents.html")
        measure(browser, [book(graphs, arguments.book_words)], Path(folder) / "book.html")


if __name__ == "__main__":
    main()
