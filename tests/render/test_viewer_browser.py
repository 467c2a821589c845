"""The viewer, used in headless Chromium."""

import shutil
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright
from viewer_graphs import ODD_TEXTS, chain, ferry, graph_of

from spacy_argraph import ArgumentGraph
from spacy_argraph.render import page as packing
from spacy_argraph.render import to_svg, write_html
from spacy_argraph.render.steps import SLIDER

DESKTOP, PHONE = {"width": 1366, "height": 800}, {"width": 360, "height": 740}

SHOWN_AT = """(score) => {
  const slider = document.querySelector("#slider");
  slider.value = score;
  slider.dispatchEvent(new Event("input"));
  const shown = (selector) => [...document.querySelectorAll(selector)]
    .filter((element) => element.getBoundingClientRect().height > 0);
  const nodes = (selector) => [...new Set(shown(selector)
    .map((element) => Number(element.closest("[data-node]").dataset.node)))].sort();
  return {
    marks: shown("mark:not([data-off])").map((mark) => mark.textContent).sort(),
    statements: shown(".ag-text").map((text) => text.textContent.trim()).sort(),
    links: shown(".ag-link").length,
    flagged: [nodes(".ag-unsupported"), nodes("[data-flag=unsupported]")],
    tally: shown(".tally").map((tally) => tally.textContent).join(),
  };
}"""
SPILLING = """() => [...document.querySelectorAll(".ag-node > g:not(.ag-flag) text")]
  .filter((line) => {
    const inner = line.getBBox(), outer = line.closest(".ag-node").firstElementChild.getBBox();
    return inner.x < outer.x || inner.x + inner.width > outer.x + outer.width;
  }).map((line) => line.textContent)"""
SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, header, section, #results")]
  .some((element) => element.scrollWidth > element.clientWidth)"""


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium: put `chromium` on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        expect.set_options(timeout=30_000)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Open graphs in the viewer. A script error or a request for anything else fails the test."""
    problems, numbers = [], count()

    def open_viewer(*graphs, size=DESKTOP, scheme="light", fragment=""):
        path = tmp_path / f"{next(numbers)}.html"
        with path.open("w") as stream:
            write_html(iter(graphs), stream)
        tab.set_viewport_size(size)
        tab.emulate_media(color_scheme=scheme)
        tab.mouse.move(0, 0)
        tab.goto(path.as_uri() + fragment)
        return tab

    def on_error(error):
        problems.append(error)

    def on_request(request):
        if not request.url.startswith(tmp_path.as_uri()):
            problems.append(request.url)

    tab.on("pageerror", on_error)
    tab.on("request", on_request)
    yield open_viewer
    tab.remove_listener("pageerror", on_error)
    tab.remove_listener("request", on_request)
    assert problems == []


@pytest.fixture
def comments(monkeypatch):
    """More documents than the list shows at first, in several packs."""
    monkeypatch.setattr(packing, "PACK_SIZE", 50_000)
    graphs = [graph_of([(f"build {i} homes", "MajorClaim")], id=f"c{i}") for i in range(1, 121)]
    return [
        ferry(id="ferry"),
        *graphs,
        ArgumentGraph("The Café\nopens at nine.", meta={"a": "Oslo"}),
    ]


def lit(page):
    return page.locator("[data-node].lit").evaluate_all("all => all.map((e) => e.dataset.node)")


def test_pointing_at_either_side_lights_up_the_other(show):
    page = show(ferry())
    page.hover("mark:has-text('it loses money')")
    expect(page.locator(".ag-node.lit")).to_contain_text("it loses money")
    page.hover(".ag-thesis")
    expect(page.locator("mark.lit")).to_have_text(
        ["we should keep the ferry", "the ferry must stay"]
    )
    page.hover("h1")
    assert lit(page) == []


def test_the_keyboard_reaches_everything(show):
    page = show(ferry())
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("mark:focus")).to_have_text("the bridge is closed in winter")
    assert lit(page) == ["3", "3"]
    for key in ("Enter", "End"):
        page.keyboard.press(key)
    expect(page.locator(".ag-node:focus")).to_contain_text("the loss is small")
    for key in ("Shift+Tab", "Shift+Tab", "End"):
        page.keyboard.press(key)
    expect(page.locator("#level")).to_have_text("1.00")
    expect(page.locator("[data-node][tabindex]")).to_have_count(0)


def test_the_slider_agrees_with_the_filtered_graph_at_every_step(show):
    graph = ferry()
    page = show(graph)
    seen = set()
    for score in SLIDER:
        left, shown = graph.filter(score), page.evaluate(SHOWN_AT, score)
        unsupported = sorted({graph.index(graph.node(c)) + 1 for c in left.unsupported()})
        assert shown["marks"] == shown["statements"] == sorted(c.text for c in left.components)
        assert shown["links"] == len(left.relations)
        assert shown["flagged"] == [unsupported, unsupported]
        assert f"{len(unsupported)} unsupported" in shown["tally"]
        seen.add(tuple(unsupported))
    assert seen == {(), (4,), (2, 4), (2,), (1,)}


def test_hiding_every_untyped_link_flags_nothing(show):
    page = show(graph_of([("a", "MajorClaim"), ("b", "Claim")], [(1, 0, "link", 0.3)]))
    shown = page.evaluate(SHOWN_AT, 0.5)
    assert (shown["links"], shown["flagged"]) == (0, [[], []])
    assert "unsupported" not in shown["tally"]
    expect(page.locator("#graph")).to_contain_text("cannot be told")


def test_without_scores_the_slider_is_off(show):
    page = show(chain(3))
    expect(page.locator("#slider")).to_be_disabled()
    expect(page.locator("#level")).to_have_text("no scores")


@pytest.mark.parametrize("place", [0, 1], ids=["in the page", "from a pack"])
def test_odd_text_stays_text_and_fits_a_phone(show, place):
    markup = ODD_TEXTS[0]
    parts = [(text, "MajorClaim" if text is markup else markup) for text in ODD_TEXTS]
    relations = [(i, i - 1, markup) for i in range(1, len(parts))]
    graph = graph_of(parts, relations, id=markup, meta={markup: markup, "long": "x" * 500})
    page = show(*[ferry()] * place, graph, size=PHONE, fragment="#2")
    expect(page.locator("h1")).to_have_text(markup)
    assert page.locator("mark").all_text_contents() == ODD_TEXTS
    assert page.text_content(".prose") == graph.text
    assert page.locator("dt, dd").all_text_contents()[:2] == [markup, markup]
    assert page.evaluate("window.ran") is None
    assert page.evaluate(SPILLING) == []
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    assert page.locator(".ag-text[direction=rtl]").count() == 1


def test_overlapping_components_keep_their_text(show):
    text = "one two three four"
    graph = ArgumentGraph.build(text, [(0, 13, "Claim"), (4, 7, "Premise"), (8, 18, "Premise")])
    page = show(graph)
    assert page.text_content(".prose") == text
    for number, component in enumerate(graph.components, 1):
        pieces = page.locator(f"mark[data-node='{number}']").all_text_contents()
        assert "".join(pieces) == component.text


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_sixty_components_stay_legible_and_in_view(show, size):
    page = show(chain(60), size=size)
    assert page.locator("svg").evaluate("svg => svg.getScreenCTM().a * 14") >= 11
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    page.locator("mark").nth(49).focus()
    for side in ("mark.lit", ".ag-node.lit"):
        expect(page.locator(side)).to_be_in_viewport(ratio=0.99)


def test_dark_mode_changes_the_page_and_the_drawing(show):
    page = show(ferry(), scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 31)")
    expect(page.locator(".ag-text").first).to_have_css("fill", "rgb(231, 234, 240)")


def test_the_picture_brings_its_own_background_and_leaves_its_page_alone(show):
    page = show()
    page.set_content(f"<body style='background: black'>{to_svg(ferry())}<p class='ag-label'>x</p>")
    expect(page.locator(".ag-paper")).to_have_css("fill", "rgb(255, 255, 255)")
    expect(page.locator("p")).to_have_css("font-weight", "400")


def test_no_documents_and_an_empty_one(show):
    expect(show().locator("h1")).to_have_text("There are no documents.")
    expect(show(ArgumentGraph("")).locator("#graph")).to_contain_text("Empty text.")


def test_the_list_names_each_major_claim_and_grows_as_it_is_scrolled(show, comments):
    page = show(*comments)
    expect(page.locator("#found")).to_have_text("122 documents")
    expect(page.locator(".preview").first).to_have_text("the ferry must stay")
    expect(page.locator("#list a")).to_have_count(100)
    page.locator("#list a").last.focus()
    expect(page.locator("#list a")).to_have_count(122)
    assert page.locator("svg").count() == 1


def test_search_reads_texts_ids_and_fields(show, comments):
    page = show(*comments)
    for query, names in [
        ("winter BRIDGE", ["ferry"]),
        ('"winter bridge"', []),
        ("c117", ["c117"]),
        ('"cafe opens"', ["Document 122"]),
        ("(.*", []),
        ("oslo", ["Document 122"]),
    ]:
        page.fill("#search", query)
        expect(page.locator(".name")).to_have_text(names)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Document 122")
    expect(page.locator("#graph")).to_contain_text("No argument found.")


def test_the_list_and_the_next_document_follow_the_slider(show, comments):
    page = show(*comments, fragment="#3")
    expect(page.locator("h1")).to_have_text("c2")
    page.check("#weak")
    expect(page.locator("#found")).to_have_text("120 of 122 documents")
    page.fill("#slider", "0.8")
    expect(page.locator("#list .flag").first).to_have_text("2 unsupported")
    page.click("#list a")
    expect(page.locator(".ag-unsupported:not([data-off])")).to_have_count(2)


def test_the_list_owns_up_to_documents_that_it_cannot_judge(show):
    page = show(chain(2), chain(2, "link"))
    page.check("#weak")
    expect(page.locator("#found")).to_have_text("1 of 2 documents; for 1 the labels cannot tell")


def test_on_a_phone_the_list_and_a_document_are_two_screens(show, comments):
    page = show(*comments, size=PHONE)
    expect(page.locator("main")).to_be_hidden()
    page.locator("#list a").nth(40).click()
    expect(page.locator("h1:focus")).to_have_text("c40")
    expect(page.locator("nav")).to_be_hidden()
    assert not page.evaluate(SCROLLS_SIDEWAYS)
    page.click("#back")
    expect(page.locator("#list a:focus .name")).to_have_text("c40")
