"""--ray, on a real cluster that listens on 127.0.0.1 only."""

import os
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
import rigged_pipeline

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the 'ray' extra")

HEAD = """
import sys, ray
head = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
print(head.address_info["address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


@pytest.fixture
def cluster(tmp_path):
    """The cluster's address, and the environment in which to join it."""
    with tempfile.TemporaryDirectory() as home:  # a short path, for Ray's sockets
        # Without this file Ray asks cloud metadata services where it runs, even with no statistics.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        env = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: use the loopback address
            "PYTHONPATH": rigged_pipeline.FOLDER,
            "LOAD_LOG": str(tmp_path / "loads"),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HEAD], env=env, text=True, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address, env


def test_ray_equals_one_process_when_a_worker_is_killed(cluster, parse, write_texts, tmp_path):
    from pyarrow import Table, parquet

    address, env = cluster
    records = write_texts(700, {5: "", 100: "RAISE now", 300: f"KILL-ONCE {tmp_path}/killed"})
    parquet.write_table(Table.from_pylist(records), "in.parquet")
    options = ["in.parquet", "--builder", "discourse", "--format", "jsonl", "--ray", address]
    run = subprocess.run(
        [*rigged_pipeline.COMMAND, *options],
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert Path("killed").exists(), run.stderr
    assert run.stdout == parse("in.jsonl").out
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert "Wrote 700 documents (1 empty, 1 failed)" in run.stderr
    loads = Path("loads").read_text().splitlines()
    assert len(loads) == len(set(loads)) <= 3  # two actors, and one after the kill


def test_a_wrong_address_is_refused_at_once(parse, write_texts):
    write_texts(1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert f"Cannot join a Ray cluster at {address}" in parse("in.jsonl", "--ray", address).err
    assert "use --n-process" in parse("in.jsonl", "--ray", "local").err
