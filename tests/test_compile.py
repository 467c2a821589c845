import pytest
import spacy
import torch
from support import CNN, shape

from spacy_argraph import ArgraphError, to_doc
from spacy_argraph.export import compile_pipeline
from spacy_argraph.nn.smoothing import smoothed


def scores(graph):
    return [item.score for item in (*graph.components, *graph.relations)]


def test_float32_graphs_equal_the_torch_pipelines(trained, gold):
    texts = [graph.text for graph in gold] + ["Yes", "\n\n".join(g.text for g in gold * 4)]
    nlp = spacy.load(trained.path)
    expected = [doc._.argument_graph for doc in nlp.pipe(texts)]
    compile_pipeline(nlp, int8=False)
    for doc, graph in zip(nlp.pipe(texts), expected, strict=True):
        assert shape(doc._.argument_graph) == shape(graph)
        assert scores(doc._.argument_graph) == pytest.approx(scores(graph), abs=2e-4)


def test_int8_is_smaller_and_gives_the_same_graph(trained, compiled, gold):
    def size(folder):
        return sum(file.stat().st_size for file in (folder / "argument_graph").iterdir())

    assert size(compiled) < size(trained.path) * 0.6
    original, small = (spacy.load(path)(gold[0].text) for path in (trained.path, compiled))
    assert shape(small._.argument_graph) == shape(original._.argument_graph)


def test_only_the_projects_encoder_compiles(gold):
    nlp = spacy.blank("en")
    with pytest.raises(ArgraphError, match="no trained argument_graph pipe"):
        compile_pipeline(nlp)
    model = {"@architectures": "spacy_argraph.GraphParser.v1", "tok2vec": CNN}
    nlp.add_pipe("argument_graph", config={"model": model})
    doc = to_doc(nlp, gold[0])
    nlp.initialize(lambda: [spacy.training.Example(nlp.make_doc(doc.text), doc)])
    with pytest.raises(ArgraphError, match=r"spacy_argraph\.Encoder\.v1"):
        compile_pipeline(nlp)


def test_smoothing_shrinks_outliers_and_keeps_the_function():
    torch.manual_seed(0)
    network, inputs = torch.nn.Sequential(torch.nn.Linear(200, 4)), torch.randn(30, 200)
    inputs[:, 7] *= 100
    smooth = smoothed(network, inputs)
    assert torch.allclose(smooth(inputs), network(inputs), atol=1e-4)
    assert (inputs * smooth[0].shrink).abs().max() < inputs.abs().max() / 10
