import io
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from viewer_graphs import any_graph, chain, ferry, graph_of

from spacy_argraph import ArgraphError, ArgumentGraph, Roles
from spacy_argraph.render import page, to_svg, write_html
from spacy_argraph.render.outline import outline
from spacy_argraph.render.templates import DARK, LIGHT, printable
from spacy_argraph.render.wrapping import width, wrap

quick = settings(derandomize=True, deadline=None, max_examples=60)


def find(root, name):
    return [element for element in root.iter() if name in element.get("class", "").split()]


def drawn(graph, name):
    """The text of each element of a class."""
    root = ElementTree.fromstring(to_svg(graph))
    return [" ".join("".join(element.itertext()).split()) for element in find(root, name)]


def test_a_restated_thesis_is_one_card_above_its_reasons():
    assert drawn(ferry(), "ag-node") == [
        "#1 MajorClaim · 0.62 we should keep the ferry #1 restated · 0.97 the ferry must stay",
        "#2 Claim · 0.90 support → #1 · 0.90 it is the only way to the clinic",
        "#3 Premise · 0.79 support → #2 · 0.80 the bridge is closed in winter",
        "#4 Claim · 0.85 attack → #1 · 0.70 it loses money",
        "#5 Premise · 0.95 attack → #4 · 0.40 the loss is small",
    ]


def test_a_graph_draws_itself_in_a_notebook():
    assert ferry()._repr_svg_() == ferry().to_svg() == to_svg(ferry())


def test_each_section_starts_with_its_own_thesis():
    parts = [("a", "Premise", None, 0), ("b", "MajorClaim", None, 0)]
    parts += [("c", "Premise", None, 1), ("d", "MajorClaim", None, 1)]
    assert drawn(graph_of(parts), "ag-text") == ["b", "a", "d", "c"]


def test_a_card_stands_under_its_most_certain_target():
    parts = [("a", "Claim"), ("b", "Claim"), ("c", "Premise")]
    relations = [(2, 0, "support", 0.6), (2, 2, "support", 1.0), (2, 1, "support", 0.9)]
    assert outline(graph_of(parts, relations))[2].parent.number == 2


def test_roles_decide_the_look_and_the_flags():
    roles = Roles.from_dict({"thesis": "These", "claim": "Grund", "attack": "gegen"})
    graph = graph_of([("a", "These"), ("b", "Grund")], [(1, 0, "gegen")], roles=roles)
    assert drawn(graph, "ag-thesis") == ["#1 These a unsupported"]
    assert drawn(graph, "ag-claim") == ["#2 Grund gegen → #1 b unanswered"]
    assert "gegen → #1" in drawn(graph, "ag-attack")


def test_support_and_attack_differ_in_shape():
    links = find(ElementTree.fromstring(to_svg(ferry())), "ag-link")
    shapes = {(link.get("class"), link[-1][0].tag.split("}")[1]) for link in links}
    assert shapes == {("ag-link ag-support", "circle"), ("ag-link ag-attack", "rect")}


def test_untyped_links_get_a_note_and_no_flags():
    assert "cannot be told" in drawn(chain(3, "link"), "ag-note")[0]
    assert drawn(chain(3, "link"), "ag-flag") == drawn(chain(3), "ag-note") == []


@pytest.mark.parametrize(
    ("text", "note"), [(" \n", "Empty text"), ("Open at nine.", "No argument")]
)
def test_an_empty_graph_says_why(text, note):
    assert note in drawn(ArgumentGraph(text), "ag-note")[0]


def test_a_chain_of_thousands_keeps_its_cards_wide():
    cards = find(ElementTree.fromstring(to_svg(chain(2000))), "ag-card")
    assert len(cards) == 2000
    assert min(int(card.get("width")) for card in cards) >= 240


def test_too_narrow_a_drawing_is_refused():
    with pytest.raises(ArgraphError, match="at least 360"):
        to_svg(ferry(), width=100)


def test_styles_stay_inside_the_drawing():
    svg = to_svg(ferry())
    selectors = re.findall(r"^([^@{}\n]+)\{", ElementTree.fromstring(svg)[0].text, re.MULTILINE)
    assert selectors
    assert all(one.strip().startswith(".argraph") for row in selectors for one in row.split(","))
    assert " id=" not in svg


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_all_type_has_a_contrast_of_at_least_four_and_a_half(colours):
    def luminance(name):
        channels = (value / 255 for value in bytes.fromhex(colours[name][1:]))
        linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return sum(c * share for c, share in zip(linear, (0.2126, 0.7152, 0.0722), strict=True))

    pairs = [("flag-ink", "flag"), ("ink", "paper"), ("muted", "paper")]
    for role in ("thesis", "claim", "premise"):
        pairs += [(ink, f"{role}-tint") for ink in (role, "ink", "support", "attack", "neutral")]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


@quick
@given(any_graph(), st.integers(360, 900))
def test_any_graph_is_drawn_whole_and_without_overlap(graph, size):
    root = ElementTree.fromstring(to_svg(graph, width=size))
    texts = ["".join("".join(block.itertext()).split()) for block in find(root, "ag-text")]
    assert sorted(texts) == sorted("".join(printable(c.text).split()) for c in graph.components)
    assert len(find(root, "ag-link")) == len(find(root, "ag-relation")) == len(graph.relations)
    cards = [(int(card.get("y")), int(card.get("height"))) for card in find(root, "ag-card")]
    assert len(cards) == len({graph.node(c) for c in graph.components})
    for (top, height), (below, _) in pairwise([*cards, (int(root.get("height")), 0)]):
        assert top + height < below


@quick
@given(st.text(max_size=200), st.floats(2, 40))
def test_wrapping_keeps_every_character_within_the_limit(text, limit):
    lines = wrap(text, limit)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(width(line) <= limit + 1e-9 for line in lines)


@pytest.mark.parametrize("unit", ["👩‍👩‍👧", "🇳🇴", "👍🏽", "e\u0301", "好。"])
def test_wrapping_keeps_a_character_with_its_parts(unit):
    lines = wrap(unit * 60, 9.7)
    assert len(lines) > 1
    assert all(line == unit * (len(line) // len(unit)) for line in lines)


def test_control_characters_become_visible():
    assert printable("a\x00\x1b\x0c\x9f\ud800\tb") == "a␀␛\n\ufffd\ufffd\tb"


def test_the_page_is_written_while_documents_arrive(monkeypatch):
    monkeypatch.setattr(page, "PACK_SIZE", 1)
    stream, written = io.StringIO(), []

    def graphs():
        for _ in range(6):
            written.append(stream.tell())
            yield ferry()

    write_html(graphs(), stream)
    assert 0 < written[2] < written[3] < written[4] < written[5]


def test_the_page_suits_a_stream_of_any_encoding():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    write_html([graph_of([("渡轮 😀 \ud800", "MajorClaim")], id="é\udfff")] * 2, stream)
    stream.seek(0)
    assert stream.read().endswith("</html>")
