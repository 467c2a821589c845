import pickle
import textwrap
import zlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.types import Ragged

from spacy_argraph import ArgraphError, build_tree
from spacy_argraph.builders import BUILDERS, MAX_UNITS
from spacy_argraph.pipes import embeddings

PARAGRAPHS = [
    "The council wants to close the ferry next spring. I think we should keep it, whatever the "
    "accountants say about the last three winters.",
    'It\'s the only way to the clinic for half of the island. "We would be cut off," a nurse told '
    "me when I asked her about the plan.",
    "Admittedly, the boat loses money in every month of the year but August. But so does every "
    "road that the council has ever built.",
]
TEXT = "\n\n".join(PARAGRAPHS)


def with_vectors(nlp):
    for word in {token.text for token in nlp.make_doc(TEXT) if not token.is_space}:
        vector = np.random.default_rng(zlib.crc32(word.encode())).normal(size=8)
        nlp.vocab.set_vector(word, vector.astype("float32"))
    return nlp


def pipeline(builder, **config):
    nlp = with_vectors(spacy.blank("en"))
    nlp.add_pipe("argument_graph", config={"builder": builder} | config)
    return nlp


def parents(doc):
    graph = doc._.argument_graph
    targets = {r.source: graph.index(r.target) for r in graph.relations}
    return [targets.get(c) for c in graph.components]


def outline(doc):
    graph = doc._.argument_graph
    words = [(" ".join(filter(str.isalnum, c.text)), c.label) for c in graph.components]
    return words, parents(doc), [r.label for r in graph.relations]


@pytest.fixture(scope="module", params=BUILDERS)
def nlp(request):
    return pipeline(request.param)


def test_labels_follow_the_tree(nlp):
    doc = nlp(TEXT)
    graph, links = doc._.argument_graph, parents(doc)
    assert len(graph.components) == 6
    assert nx.is_arborescence(graph.to_networkx().reverse())
    names = {None: "MajorClaim", links.index(None): "Claim"}
    assert [c.label for c in graph.components] == [names.get(p, "Premise") for p in links]
    assert all(item.score is None for item in graph.components + graph.relations)
    if nlp.get_pipe("argument_graph").builder == "discourse":
        assert {r.label for r in graph.relations} == {"support", "attack"}
    else:
        assert {r.label for r in graph.relations} == {"link"}
        with pytest.raises(ArgraphError, match="not known to support"):
            graph.unsupported()


def test_layout_does_not_matter(nlp):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 56) for paragraph in PARAGRAPHS)
    for variant in (
        wrapped,
        wrapped.replace("\n", "\r\n"),
        "\n".join(PARAGRAPHS),
        "\n".join(f"{i}. {paragraph}" for i, paragraph in enumerate(PARAGRAPHS, 1)),
        " " + TEXT.replace(" ", "  ") + "\n",
        TEXT.replace(". ", ".\u00a0"),
        TEXT.replace("'", "’").replace('"We', "“We").replace('"', "”"),
    ):
        assert outline(nlp(variant)) == outline(nlp(TEXT)), variant


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("", 0),
        (" \n ", 0),
        ("Ferry", 1),
        ("Keep it. We would be cut off.", 2),
        ("Keep it. " * 9, 9),
        ("Zzz qqq! Xxx yyy! Www! Vvv! Uuu!", 5),
        ("ferry " * 800, 1),
        ("渡轮应该保留。这是去诊所的唯一办法。", 1),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_texts(nlp, text, units):
    graph = nlp(text)._.argument_graph
    assert len(graph.components) == units
    assert len(graph.relations) == max(units - 1, 0)


def test_the_same_graph_however_it_is_run(nlp, tmp_path):
    texts = [TEXT, "", PARAGRAPHS[2], TEXT + " So keep it."]
    expected = [outline(nlp(text)) for text in texts]
    nlp.to_disk(tmp_path)
    for other in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [outline(doc) for doc in other.pipe(texts)] == expected
    with ThreadPoolExecutor(3) as pool:
        assert [outline(doc) for doc in pool.map(nlp, texts)] == expected
    assert outline(nlp(nlp(TEXT))) == expected[0]


@pytest.mark.parametrize("builder", ["density", "discourse"])
def test_processes_and_memory_zones(builder):
    nlp = pipeline(builder)
    expected = [outline(nlp(text)) for text in PARAGRAPHS]
    assert [outline(doc) for doc in nlp.pipe(PARAGRAPHS, n_process=2, batch_size=1)] == expected
    size = len(nlp.vocab.strings)
    with nlp.memory_zone():
        assert len(nlp("Unheard words arrive. “Others” follow.")._.argument_relations) == 1
    assert len(nlp.vocab.strings) == size


def test_sentences():
    text = '# Ferry\n\n- Keep it. "We need it."\n- It is cheap 🙂\n\n---\n\nSo (really!) it stays'
    nlp = pipeline("flat")
    doc = nlp(text)
    assert [c.text for c in doc._.argument_components] == [
        *("Ferry", "Keep it.", '"We need it."', "It is cheap 🙂", "So (really!)", "it stays")
    ]
    assert not doc.has_annotation("SENT_START")
    nlp.add_pipe("sentencizer", first=True, config={"punct_chars": [";"]})
    components = nlp("One. Two; three\n\nFour")._.argument_components
    assert [c.text for c in components] == ["One. Two;", "three", "Four"]


@pytest.mark.parametrize("builder", BUILDERS)
def test_given_spans_and_root(builder):
    nlp = pipeline(builder, given_spans="adus", keep_major_claim=True)
    doc = nlp.make_doc(TEXT)
    with pytest.raises(ArgraphError, match="adus"):
        nlp(doc)
    for root in range(3):
        spans = [Span(doc, i * 9, i * 9 + 5, "MajorClaim" if i == root else "") for i in range(3)]
        doc.spans["adus"] = spans[::-1]
        graph = nlp(doc)._.argument_graph
        assert [c.text for c in graph.components] == [span.text for span in spans]
        assert graph.major_claims == [graph.components[root]]
    doc.spans["adus"] = []
    assert nlp(doc)._.argument_components == ()


def test_the_users_roles_mark_the_root_and_explain_links():
    roles = {"thesis": ["Position"], "support": ["link"]}
    nlp = pipeline("flat", given_spans="adus", keep_major_claim=True, roles=roles)
    doc = nlp.make_doc(TEXT)
    doc.spans["adus"] = [Span(doc, 0, 3), Span(doc, 4, 6, "Position")]
    graph = nlp(doc)._.argument_graph
    assert graph.supporters(graph.major_claim) == [graph.components[0]]


def test_static_embeddings_and_options_reach_the_builder():
    doc = pipeline("order", options={"distance": 1})(TEXT)
    vectors = [c.span.vector for c in doc._.argument_components]
    spans = list(doc.spans["argument_components"])
    assert embeddings.static(doc, spans) == pytest.approx(np.array(vectors), abs=1e-6)
    assert parents(doc) == build_tree(vectors, "order", distance=1) != build_tree(vectors, "order")


@spacy.registry.misc("test_builder_pipe.chain.v1")
def chain(vectors, root):
    return [None, *range(len(vectors) - 1)]


def test_a_registered_builder():
    assert parents(pipeline("test_builder_pipe.chain.v1")(TEXT)) == [None, 0, 1, 2, 3, 4]


def test_scoring():
    nlp = pipeline("discourse")
    assert nlp.evaluate([Example(nlp.make_doc(TEXT), nlp(TEXT))])["relation_f"] == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"builder": "densty"}, "no builder 'densty'"),
        ({"builder": "discourse", "options": {"seed": 1}}, "no option 'seed'; it takes none"),
        ({"builder": "sim", "embeddings": "glove"}, "must be auto, static"),
        ({"builder": "sim", "embeddings": "bundled"}, "is not English"),
        ({"builder": "sim", "keep_major_claim": True}, "needs 'given_spans'"),
        ({"builder": "sim"}, "no word vectors or transformer.*spacy download.*discourse"),
        ({"builder": "sim", "embeddings": "static"}, "no word vectors.*spacy download"),
        ({"builder": "discourse", "embeddings": "static"}, "no word vectors"),
        ({"builder": "sim", "embeddings": "transformer"}, "no transformer"),
    ],
)
def test_bad_settings(config, message):
    nlp = spacy.blank("de")
    with pytest.raises(ArgraphError, match=message):
        nlp.add_pipe("argument_graph", config=config)
        nlp("Die Fähre muss bleiben. Sie ist billig.")


def test_too_many_units_are_refused_before_embedding():
    nlp = spacy.blank("de")
    nlp.add_pipe("argument_graph", config={"builder": "sim", "embeddings": "static"})
    with pytest.raises(ArgraphError, match="at most 3,000 units, and this text has 3,001"):
        nlp("Ja! " * (MAX_UNITS + 1))


def test_a_saved_pipeline_keeps_its_choice(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_graph", config={"builder": "sim"})
    nlp.to_disk(tmp_path)
    with_vectors(spacy.load(tmp_path)).to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("argument_graph").embeddings == "bundled"
    override = {"components.argument_graph.embeddings": "static"}
    assert outline(spacy.load(tmp_path, config=override)(TEXT)) == outline(pipeline("sim")(TEXT))


def test_the_bundled_encoder_serves_a_blank_english_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("argument_graph", config={"builder": "sim", "threads": 1})
    text = "The ferry is late. Bake the bread for an hour. The boat is delayed. Let the loaf cool."
    links = {frozenset(pair) for pair in enumerate(parents(nlp(text)))}
    assert {frozenset({0, 2}), frozenset({1, 3})} <= links
    assert outline(pickle.loads(pickle.dumps(nlp))(text)) == outline(nlp(text))


def test_a_transformer_gives_the_embeddings(tmp_path):
    pytest.importorskip("spacy_transformers")
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "keep", "it", "fer", "##ry", "."]
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(tmp_path)
    size = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **size)).save_pretrained(
        tmp_path
    )
    nlp = spacy.blank("de")
    nlp.add_pipe("transformer", config={"model": {"name": str(tmp_path)}})
    pipe = nlp.add_pipe("argument_graph", config={"builder": "sim"})
    nlp.initialize()
    empty, doc = nlp.pipe(["", "keep it . keep ferry ."])
    assert (pipe.embeddings, parents(empty), parents(doc)) == ("transformer", [], [None, 0])
    states = doc._.trf_data.model_output.last_hidden_state[0]
    expected = np.array([states[1:4].mean(axis=0), states[4:8].mean(axis=0)])
    assert embeddings.transformer(doc, [doc[:3], doc[3:]]) == pytest.approx(expected, abs=1e-6)


def test_the_output_of_a_curated_transformer():
    if not Doc.has_extension("trf_data"):
        Doc.set_extension("trf_data", default=None)
    doc = Language().make_doc("keep the ferry")
    pieces = Ragged(np.array([[1.0], [3.0], [5.0], [9.0]]), np.array([1, 1, 2]))
    doc._.trf_data = SimpleNamespace(last_hidden_layer_state=pieces)
    assert embeddings.transformer(doc, [doc[:2], doc[2:]]).tolist() == [[2.0], [7.0]]
