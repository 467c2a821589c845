"""Drawing a graph: as an SVG picture, and as an offline page that shows it beside its text."""

from .drawing import to_svg
from .page import write_html

__all__ = ["to_svg", "write_html"]
