"""The drawing: a column of cards, each indented under the card that it bears on.

A column keeps one width and one type size for any number of components. Relations that the
indentation cannot show are arcs in the right margin.
"""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from ..errors import ArgraphError
from ..graph import ArgumentGraph, Component, Relation
from ..marks import why_empty
from .outline import Node, outline
from .steps import Steps
from .templates import TEMPLATES, printable
from .wrapping import is_right_to_left, width, wrap

MIN_WIDTH = 360
MARGIN, PADDING, INDENT, GAP, ROOT_GAP, ARC_ROOM, MIN_CARD = 12, 13, 33, 16, 28, 34, 240
SIZE, LINE = 14, 19  # a statement's type size and line height, as in graph.css
SMALL, SMALL_LINE = 12, 18  # a caption's
BOLD = 1.1  # how much wider a caption's bold type is
BADGE_Y = 18  # from a card's top to the middle of its first caption


@dataclass(frozen=True)
class Block:
    """Lines of text, the first with its baseline at `y`."""

    kind: str
    lines: list[str]
    x: int
    y: int
    line_height: int
    steps: int
    right_to_left: bool = False

    @property
    def bottom(self) -> int:
        return self.y + (len(self.lines) - 1) * self.line_height


@dataclass(frozen=True)
class Card:
    node: Node
    x: int
    y: int
    right: int
    bottom: int
    blocks: list[Block]
    ports: list[int]  # the height at which each of the node's relations leaves
    steps: int


@dataclass(frozen=True)
class Connector:
    """A relation, from its badge at (x, y) on the source's edge to its arrowhead."""

    source: int
    target: int
    role: str
    x: int
    y: int
    line: str
    trunk: str  # the way on to the arrowhead, which siblings share; empty for an arc
    head: str
    steps: int


def to_svg(graph: ArgumentGraph, *, width: int = 680) -> str:
    """The graph as a self-contained SVG document, `width` pixels wide."""
    if width < MIN_WIDTH:
        raise ArgraphError(f"A drawing needs a width of at least {MIN_WIDTH}, not {width}.")
    return draw(graph, outline(graph), Steps(graph, [0.0]), width, styled=True)


def draw(graph: ArgumentGraph, nodes: list[Node], steps: Steps, size: int, styled: bool) -> str:
    """An SVG element `size` pixels wide. Unless `styled`, its page must hold graph.css."""
    deepest = (size - 2 * MARGIN - ARC_ROOM - MIN_CARD) // INDENT
    nested = {node for node in nodes if 0 < node.depth <= deepest}
    has_arcs = len(graph.relations) > len(nested)
    right = size - MARGIN - ARC_ROOM * has_arcs
    lines = wrap(_note(graph, steps), (size - 2 * MARGIN) / SIZE)
    note = Block("note", lines, MARGIN, MARGIN + SIZE, LINE, steps.all) if any(lines) else None

    cards: dict[Node, Card] = {}
    y = note.bottom if note else MARGIN
    for node in nodes:
        y += (GAP if node.parent else ROOT_GAP) if cards else GAP * bool(note)
        x = MARGIN + INDENT * min(node.depth, deepest)
        cards[node] = _card(graph, node, steps, x, y, right)
        y = cards[node].bottom
    connectors = [
        Connector(
            node.number,
            target.number,
            _role(graph, relation),
            *(_elbow if i == 0 and node in nested else _arc)(card, cards[target], card.ports[i]),
            steps.shown[relation],
        )
        for node, card in cards.items()
        for i, (relation, target) in enumerate(node.relations)
    ]
    return TEMPLATES.get_template("graph.svg").render(
        graph=graph,
        steps=steps,
        note=note,
        cards=cards.values(),
        connectors=connectors,
        width=size,
        height=y + MARGIN + 2,
        styled=styled,
    )


def _note(graph: ArgumentGraph, steps: Steps) -> str:
    if not graph.components:
        return f"{why_empty(graph).capitalize()}."
    if "unsupported" not in steps.askable:
        return "Unsupported claims cannot be told from these labels."
    return ""


def _card(graph: ArgumentGraph, node: Node, steps: Steps, x: int, y: int, right: int) -> Card:
    """The first statement's label, the node's relations, then each statement's text."""
    left, room = x + PADDING, right - x - 2 * PADDING
    blocks: list[Block] = []
    ports = []

    def caption(kind: str, text: str, item: Component | Relation, y: int, x: int = left) -> None:
        lines = wrap(printable(text + _score(item)), room / (SMALL * BOLD))
        blocks.append(Block(kind, lines, x, y, SMALL_LINE, steps.shown[item]))

    first = node.statements[0]
    caption("label", f"#{node.number} {first.label}", first, y + BADGE_Y + 4)
    for i, (relation, target) in enumerate(node.relations):
        text = f"{relation.label} → #{target.number}"
        both = f"{' '.join(blocks[0].lines)} ___ {text}{_score(relation)}"
        beside = i == 0 and width(both) * SMALL * BOLD <= room
        row = blocks[-1].bottom + (0 if beside else SMALL_LINE)
        caption(f"relation ag-{_role(graph, relation)}", text, relation, row, left + room)
        ports.append(row - 4)
    for statement in node.statements:
        if statement is not first:
            caption("label", f"#{node.number} restated", statement, blocks[-1].bottom + 24)
        lines = wrap(printable(statement.text), room / SIZE)
        backwards = is_right_to_left(statement.text)
        start, row = left + room * backwards, blocks[-1].bottom + LINE + 1
        blocks.append(Block("text", lines, start, row, LINE, steps.shown[statement], backwards))
    shown = reduce(or_, (steps.shown[statement] for statement in node.statements))
    return Card(node, x, y, right, blocks[-1].bottom + PADDING + 1, blocks, ports, shown)


def _elbow(source: Card, target: Card, port: int) -> tuple[int, int, str, str, str]:
    """From a card's left edge up to the card above it, one indent out."""
    x, y = target.x + 11, source.y + BADGE_Y
    line = f"M{source.x} {y}H{x + 9}q-9 0-9-9"
    trunk = f"M{x} {y - 9}V{target.bottom + 8}"
    return source.x, y, line, trunk, f"M{x} {target.bottom + 1}l5 9h-10z"


def _arc(source: Card, target: Card, port: int) -> tuple[int, int, str, str, str]:
    """From a card's right edge to another's, the further out the further apart they are."""
    x, end = source.right, target.bottom - 14
    distance = abs(end - port)
    out = x + 18 + (ARC_ROOM - 12) * distance // (distance + 300)
    bend = max(-9, min(9, (end - port) // 2))
    line = f"M{x} {port}H{out - 9}q9 0 9 {bend}V{end - bend}q0 {bend}-9 {bend}H{x + 8}"
    return x, port, line, "", f"M{x + 1} {end}l9 5v-10z"


def _role(graph: ArgumentGraph, relation: Relation) -> str:
    return graph.roles.of_relation(relation.label) or "neutral"


def _score(item: Component | Relation) -> str:
    """Rounded down, so that nothing shown as 0.80 is hidden by a minimum of 0.80."""
    return "" if item.score is None else f" · {int(round(item.score * 100, 9)) / 100:.2f}"
