"""What spaCy users do with a component, for every engine."""

import multiprocessing
import pickle
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import DocBin
from support import CNN, run, shape

from spacy_argraph import ArgraphError, ArgumentGraph


@pytest.fixture(scope="module")
def inputs(gold):
    return [graph.text for graph in gold[:5]]


@pytest.fixture(scope="module")
def expected(any_nlp, inputs):
    graphs = [any_nlp(text)._.argument_graph for text in inputs]
    assert all(graph.relations for graph in graphs)
    return graphs


def graphs_of(docs):
    return [doc._.argument_graph for doc in docs]


def test_the_extensions_and_the_span_group_agree(any_nlp, inputs):
    doc = any_nlp(inputs[0])
    graph = doc._.argument_graph
    assert (doc._.argument_components, doc._.argument_relations) == (
        graph.components,
        graph.relations,
    )
    spans = [(span.text, span.label_) for span in doc.spans["argument_components"]]
    assert spans == [(c.span.text, c.label) for c in graph.components]


def test_a_graph_does_not_depend_on_its_batch_or_on_blank_neighbours(any_nlp, inputs, expected):
    graphs = graphs_of(any_nlp.pipe([*inputs[:2], "", " \n\n ", *inputs[2:]]))
    assert graphs == [*expected[:2], ArgumentGraph(""), ArgumentGraph(" \n\n "), *expected[2:]]


def test_threads_share_one_pipeline(any_nlp, inputs, expected):
    with ThreadPoolExecutor(4) as pool:
        assert graphs_of(pool.map(any_nlp, inputs * 4)) == expected * 4


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_after_the_parent_has_parsed(any_nlp, inputs, expected, method, monkeypatch):
    context = multiprocessing.get_context(method)
    monkeypatch.setattr("spacy.language.mp", context)
    assert graphs_of(any_nlp.pipe(inputs, n_process=2, batch_size=2)) == expected


def test_a_second_run_replaces_the_first(any_nlp, inputs, expected):
    doc = any_nlp(inputs[0])
    doc.spans["mine"] = [doc[:2]]
    assert any_nlp(doc)._.argument_graph == expected[0]
    assert list(doc.spans["mine"]) == [doc[:2]]


def test_scores_survive_a_docbin(any_nlp, inputs, expected):
    stored = DocBin(docs=any_nlp.pipe(inputs)).to_bytes()
    assert graphs_of(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)) == expected


def test_a_pipeline_survives_bytes_and_pickle(make_nlp, any_nlp, inputs, expected):
    for copy in (make_nlp().from_bytes(any_nlp.to_bytes()), pickle.loads(pickle.dumps(any_nlp))):
        assert graphs_of(copy.pipe(inputs)) == expected


def test_a_saved_pipeline_loads_in_a_fresh_process(any_nlp, inputs, expected, tmp_path):
    any_nlp.to_disk(tmp_path)
    code = (
        "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.argument_graph.to_dict())"
    )
    assert run("-c", code, tmp_path, inputs[0]).strip() == str(expected[0].to_dict())


def test_a_memory_zone_leaves_no_strings_behind(make_nlp, inputs):
    nlp = make_nlp()
    sizes = []
    for i, text in enumerate(inputs):
        with nlp.memory_zone():
            assert nlp(f"{text} Signed, resident{i}.")._.argument_graph.components
        sizes.append(len(nlp.vocab.strings))
    assert len(set(sizes)) == 1


LAYOUTS = {
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "one newline": lambda t: t.replace("\n\n", "\n"),
    "wrapped": lambda t: "\n\n".join(textwrap.fill(p, 72) for p in t.split("\n\n")),
    "double spaces": lambda t: t.replace(". ", ".  "),
    "no-break spaces": lambda t: t.replace(" the ", " the\u00a0"),
    "curly quotes": lambda t: t.replace("'", "’"),
}


@pytest.mark.parametrize("retype", LAYOUTS.values(), ids=LAYOUTS)
def test_layout_changes_nothing(any_nlp, inputs, retype):
    text = "\n\n".join(inputs[:3])
    assert retype(text) != text
    components, relations = shape(any_nlp(retype(text))._.argument_graph)
    plain = [(words.replace("’", "'"), label) for words, label in components]
    assert (plain, relations) == shape(any_nlp(text)._.argument_graph)


def test_list_markers_stay_outside_components(any_nlp, inputs):
    items = inputs[0].replace(". ", ". 🚌 Cafe\u0301s agree.\n- ")
    graph = any_nlp(f"# Late buses\n\n1. {items}")._.argument_graph
    assert graph.components
    for c in graph.components:
        assert c.text == graph.text[c.start_char : c.end_char] == c.text.strip()
        assert "\n" not in c.text and not c.text.startswith(("#", "-", "1."))


@pytest.mark.parametrize(
    "odd",
    ["again " * 800, "https://example.org/" + "a1/" * 1700, " " * 3000, "渡轮是唯一途径" * 200],
    ids=["repeated", "url", "spaces", "chinese"],
)
def test_what_follows_odd_text_is_still_parsed(make_nlp, inputs, odd):
    nlp = make_nlp(given_spans="adus")
    doc = nlp.make_doc(f"{odd}\n\n{inputs[0]}")
    doc.spans["adus"] = [doc[-30:-20], doc[-10:-1]]
    components = nlp(doc)._.argument_components
    assert [c.text for c in components] == [span.text for span in doc.spans["adus"]]


def test_given_spans(make_nlp):
    nlp = make_nlp(given_spans="adus")
    doc = nlp.make_doc("Keep the ferry, since it is the only way to the clinic.")
    with pytest.raises(ArgraphError, match="'adus'"):
        nlp(doc)
    doc.spans["adus"] = []
    assert nlp(doc)._.argument_graph == ArgumentGraph(doc.text)
    doc.spans["adus"] = [doc[5:-1], doc[:3]]
    assert [c.text for c in nlp(doc)._.argument_components] == [doc[:3].text, doc[5:-1].text]
    doc.spans["adus"] = [doc[:3], doc[2:5]]
    with pytest.raises(ArgraphError, match=r"'Keep the ferry' and 'ferry, since'.*overlap"):
        nlp(doc)


MODEL = {"@architectures": "spacy_argraph.AutoAM.v1", "tok2vec": CNN}


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("en", {"model": MODEL}, "has not been trained"),
        ("en", {"model": MODEL, "builder": "flat"}, "only one of"),
        ("en", {"builder": "densty"}, "density"),
        ("en", {"keep_major_claim": True}, "need a 'builder'"),
        ("en", {"compiled": True}, "has no weights"),
        ("de", {}, "builder.*model"),
    ],
)
def test_mistakes_in_the_config_say_what_to_do(lang, config, message):
    nlp = spacy.blank(lang)
    with pytest.raises(ArgraphError, match=message):
        nlp.add_pipe("argument_graph", config=config)
        nlp("Keep the ferry.")
