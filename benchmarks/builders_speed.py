"""Time the builders on one thread: python benchmarks/builders_speed.py

Times are process CPU time. At 41 units they are given in units of one scikit-learn
`KMeans(5, n_init=1).fit` on the same vectors, so that they compare across machines.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from spacy_argraph.builders import PAPER_BUILDERS, build_tree
from spacy_argraph.builders.discourse import Unit, discourse

AUTHORS = {"agglomerative": 500, "density": 1.8, "divide": 150, "order": 0.3, "sim": 2.2}
WIDTH = 300


def vectors(units: int, seed: int) -> np.ndarray:
    """Like sentence vectors: a shared direction, a few topics, and noise."""
    generator = np.random.default_rng(seed)
    topics = generator.normal(size=(6, WIDTH))
    noise = generator.normal(size=(units, WIDTH))
    return (2 * topics[0] + topics[generator.integers(1, 6, units)] / 2 + noise).astype("float32")


def run(builder: str, array: np.ndarray) -> None:
    if builder == "discourse":
        text = "However, some people think that town {} should keep its ferry."
        units = [Unit(text.format(i), "", ".", i, i // 5) for i in range(len(array))]
        discourse(units, array.astype(float), "en")
    else:
        build_tree(array, builder)


def seconds(job: Callable[[np.ndarray], object], arrays: list[np.ndarray]) -> float:
    start = time.process_time()
    for array in arrays:
        job(array)
    return (time.process_time() - start) / len(arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=2000, help="the size of the large case")
    units = parser.parse_args().units
    small, large = [vectors(41, seed) for seed in range(20)], vectors(units, 0)
    jobs: dict[str, Any] = {name: partial(run, name) for name in (*PAPER_BUILDERS, "discourse")}
    jobs["k-means"] = lambda array: KMeans(5, n_init=1, random_state=0).fit(array)
    with threadpool_limits(1):
        # Rounds alternate between the jobs, and the best counts: the first pays for imports.
        rounds = [{name: seconds(job, small) for name, job in jobs.items()} for _ in range(5)]
        best = {name: min(times[name] for times in rounds) for name in jobs}
        del jobs["k-means"]
        print(f"One k-means fit: {1000 * best['k-means']:.2f} ms\n")
        print(f"| Builder | 41 units | The authors' code | {units:,} units, s | Peak, MB |")
        print("| --- " * 5 + "|")
        for name, job in jobs.items():
            duration = seconds(job, [large])
            tracemalloc.start()
            job(large)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            ratio = best[name] / best["k-means"]
            print(
                f"| {name} | {ratio:.2f} | {AUTHORS.get(name, '')} | {duration:.2f} | {peak:.0f} |"
            )


if __name__ == "__main__":
    main()
