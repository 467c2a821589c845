"""The viewer: one self-contained page."""

from collections.abc import Iterable
from typing import TextIO

from ..graph import ArgumentGraph
from ..render import write_html
from .options import Options


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    write_html(graphs, stream)
