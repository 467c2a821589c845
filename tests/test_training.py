import json
import re
from dataclasses import replace

import numpy as np
import pytest
import spacy
import torch
from spacy.cli.train import train
from spacy.training import Example
from spacy.util import fix_random_seed, load_config
from support import CNN, ROOT, run, shape, sketch
from thinc.util import has_cupy_gpu

from spacy_argraph import ArgraphError, ArgumentGraph, to_doc
from spacy_argraph.evaluation import predict_given
from spacy_argraph.export import compile_pipeline
from spacy_argraph.nn import huggingface
from spacy_argraph.nn.autoam import AutoAM
from spacy_argraph.nn.encoder import WordEncoder
from spacy_argraph.piece_spans import PieceSpans

AUTOAM, PARSER = "spacy_argraph.AutoAM.v1", "spacy_argraph.GraphParser.v1"


def examples(nlp, graphs):
    return [Example(nlp.make_doc(graph.text), to_doc(nlp, graph)) for graph in graphs]


def blank(architecture=PARSER, tok2vec=CNN, nlp=None, **settings):
    fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    model = {"@architectures": architecture, "tok2vec": tok2vec, **settings}
    nlp.add_pipe("argument_graph", config={"model": model})
    return nlp


def fit(nlp, graphs, steps):
    data = examples(nlp, graphs)
    optimizer = nlp.initialize(lambda: data)
    return [nlp.update(data, sgd=optimizer)["argument_graph"] for _ in range(steps)]


def overrides(gold_file, tiny_encoder, **variables):
    variables = {"encoder": str(tiny_encoder), "frozen_layers": 1, "batch_size": 4} | variables
    paths = {"paths.train": str(gold_file), "paths.dev": str(gold_file)}
    return paths | {f"vars.{name}": value for name, value in variables.items()}


def test_spacy_train_rises_until_it_fits(trained, gold):
    scores = [float(row.split()[-1]) for row in re.findall(r"^ *\d+ +\d+ .*", trained.log, re.M)]
    assert scores[0] < 0.4 and scores[-1] > 0.95
    nlp = spacy.load(trained.path)
    assert sum(shape(nlp(g.text)._.argument_graph) == shape(g) for g in gold) >= 10
    assert len(nlp.get_pipe("argument_graph").scheme.calibration) == 4


def test_spacy_evaluate_and_debug_config(trained, gold_file, tmp_path):
    run("spacy", "evaluate", trained.path, gold_file, "--output", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert scores["relation_f"] > 0.9 and scores["gold_type_per_type"]["Claim"]["f"] > 0.9
    paths = ("--paths.train", gold_file, "--paths.dev", gold_file)
    assert "valid" in run("spacy", "debug", "config", ROOT / "configs/autoam-paper.cfg", *paths)


@pytest.mark.parametrize("name", ["autoam-small", "autoam-base", "base", "bundled"])
def test_every_config_trains(name, gold, gold_file, tiny_encoder, tmp_path):
    settings = overrides(gold_file, tiny_encoder, epochs=1)
    if name == "base":
        settings |= {"vars.dropped_layers": 1, "vars.frozen_layers": 0}
    train(ROOT / "configs" / f"{name}.cfg", tmp_path, overrides=settings)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["gold_type_f"] > 0
    assert nlp(gold[0].text)._.argument_graph is not None


def test_a_checkpoint_is_judged_at_its_own_threshold(gold, gold_file, tiny_encoder, tmp_path):
    # The rates are almost zero by the last update, which follows the choice.
    settings = overrides(gold_file, tiny_encoder, epochs=6, encoder_rate=0.003)
    settings |= {
        "training.eval_frequency.epochs": 6,
        "components.argument_graph.model.structure": "dag",
    }
    train(ROOT / "configs/small.cfg", tmp_path, overrides=settings)
    nlp = spacy.load(tmp_path / "model-last")
    scores = nlp.evaluate(spacy.training.Corpus(gold_file)(nlp))
    assert nlp.meta["performance"]["gold_link_f"] == pytest.approx(scores["gold_link_f"])
    assert scores["gold_link_f"] > 0.2

    pipe, gaps = nlp.get_pipe("argument_graph"), []
    for threshold in (pipe.scheme.threshold, 0.1, 0.2, 0.3, 0.5):
        pipe.cfg["scheme"]["threshold"] = threshold
        graphs = predict_given(nlp, gold)
        gaps.append(
            abs(sum(len(g.relations) for g in graphs) - sum(len(g.relations) for g in gold))
        )
    assert gaps[0] == min(gaps) < max(gaps)  # the one that gives as many links as the gold has


def test_the_papers_schedule_runs_its_minimum_and_then_stops(
    gold_file, tiny_encoder, tmp_path, capsys
):
    frozen = {
        f"components.argument_graph.model.{part}_rate": 1e-12 for part in ("component", "relation")
    }
    settings = overrides(gold_file, tiny_encoder, encoder_rate=0.0, batch_size=12) | frozen
    settings |= {"training.before_update.min_epochs": 5, "training.before_update.patience": 1}
    with pytest.raises(SystemExit) as stop:
        train(ROOT / "configs/autoam-paper.cfg", tmp_path, overrides=settings)
    assert stop.value.code == 0 and "Stopping in epoch 5" in capsys.readouterr().out
    assert (tmp_path / "model-best/config.cfg").exists()


@pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")
@pytest.mark.parametrize("name", ["autoam-small", "small"])
def test_training_on_a_gpu_gives_a_pipeline_for_the_cpu(name, gold_file, tiny_encoder, tmp_path):
    settings = overrides(gold_file, tiny_encoder, epochs=40, encoder_rate=0.003)
    options = [part for key, value in settings.items() for part in (f"--{key}", value)]
    run("spacy", "train", ROOT / f"configs/{name}.cfg", "-o", tmp_path, "--gpu-id", 0, *options)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.evaluate(spacy.training.Corpus(gold_file)(nlp))["gold_type_f"] > 0.8


@pytest.mark.parametrize("architecture", [AUTOAM, PARSER])
def test_both_architectures_fit_with_a_cnn(architecture, gold):
    nlp = blank(architecture, hidden=64)
    fit(nlp, gold[:2], 150)
    scores = nlp.evaluate(examples(nlp, gold[:2]))
    assert scores["span_f"] > 0.9 and scores["gold_link_f"] > 0.8


@pytest.mark.parametrize("dropout", [0.0, 0.5])
def test_consistency_adds_the_disagreement_that_dropout_causes(gold, dropout):
    def loss(weight):
        return fit(blank(hidden=32, dropout=dropout, consistency=weight), gold[:1], 1)[0]

    once, twice, thrice = map(loss, (1.0, 2.0, 3.0))
    assert thrice - twice == pytest.approx(twice - once, abs=1e-4)
    assert twice - once > 0.01 if dropout else twice - once < 0.005


def test_a_listener_trains_a_shared_transformer(gold, tiny_encoder, tmp_path):
    nlp = spacy.blank("en")
    spans = {"@misc": "spacy_argraph.piece_spans.v1", "max_pieces": 64}
    model = {"@architectures": "spacy-transformers.TransformerModel.v3", "name": str(tiny_encoder)}
    config = load_config(ROOT / "configs/autoam-small.cfg")["components"]["argument_graph"]
    pooling = config["model"]["tok2vec"]["pooling"]
    shared = nlp.add_pipe("transformer", config={"model": {**model, "get_spans": spans}})
    listener = {"@architectures": "spacy-transformers.TransformerListener.v1", "pooling": pooling}
    losses = fit(blank(AUTOAM, listener, nlp, hidden=32), gold[:2], 15)
    assert losses[-1] < losses[0] / 2
    start = huggingface.download(str(tiny_encoder))[0].embeddings.LayerNorm.weight
    assert not torch.equal(start, shared.model.transformer.embeddings.LayerNorm.weight)
    assert "gold_link_f" in nlp.evaluate(examples(nlp, gold[:2]))
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(["", gold[0].text])
    assert [shape(d._.argument_graph) for d in docs][1] == shape(nlp(gold[0].text)._.argument_graph)

    doc = nlp.make_doc("zzzz qqqq " * 300)
    [windows] = shared.model.attrs["get_spans"]([doc])
    assert [t.i for span in windows for t in span] == list(range(len(doc)))
    assert 50 < max(len(shared.model.tokenizer(s.text)["input_ids"]) for s in windows) <= 64
    assert max(len(s.text) for s in PieceSpans(64)([doc])[0]) <= 64


@pytest.mark.parametrize(("distance", "weight"), [(True, 1), (False, 1), (True, 8)])
def test_autoam_is_the_papers_network(distance, weight):
    torch.manual_seed(0)
    net = AutoAM(
        8, 3, 2, hidden=5, dropout=0, attention=True, distance=distance, relation_weight=weight
    )
    spans = torch.randn(4, 8)
    scores = net(spans, torch.eye(4)[None], None, None)
    attended = net.attention(spans)
    pairs = [(i, j) for i in range(4) for j in range(4) if i != j]
    rows = [
        torch.cat(
            [
                attended[i],
                attended[j],
                *([net.distance(torch.tensor([i - j + 0.0]))] if distance else []),
            ]
        )
        for i, j in pairs
    ]
    labels, types = torch.full((4, 4), -1), torch.tensor([0, 1, 2, 2])
    labels[1, 0], labels[3, 1] = 0, 1
    entropy = torch.nn.functional.cross_entropy
    paper = entropy(net.types(spans), types) + weight * entropy(
        net.relations(net.pair(torch.stack(rows)).tanh()),
        torch.stack([labels[p] + 1 for p in pairs]),
    )
    assert net.loss(scores, types, labels, components=4, pairs=12).item() == pytest.approx(
        paper.item()
    )


@pytest.mark.parametrize(("stratified", "rates"), [(True, [1e-3, 2e-4, 2e-3]), (False, [1e-3] * 3)])
def test_autoam_has_three_learning_rates(gold, stratified, rates):
    nlp = blank(AUTOAM, stratified_rates=stratified, attention=False)
    fit(nlp, gold[:1], 1)
    model = nlp.get_pipe("argument_graph").model
    assert [group["lr"] for group in model.optimizer.param_groups] == pytest.approx(rates)
    assert model.heads["linker"].attention is None


def test_frozen_layers_are_computed_once_with_the_same_result(tiny_encoder):
    model = huggingface.download(str(tiny_encoder))[0].eval()
    ids = torch.tensor([[2, 9, 8, 3], [2, 7, 3, 0]])
    encoder, inputs = WordEncoder(model, 1), (ids, torch.eye(4), (ids > 0).long())
    expected = encoder(*inputs)[ids > 0]
    huggingface.prepare_for_training(model, frozen_layers=1, mixed_precision=False)
    calls = []
    model.encoder.layer[0].output.register_forward_hook(lambda *_: calls.append(1))
    for _ in range(3):
        assert torch.allclose(encoder(*inputs)[ids > 0], expected, atol=1e-5)
    assert len(calls) == 1


def test_dropped_layers_stay_out_of_the_saved_pipeline(gold, tiny_encoder, tmp_path):
    layer = {"@architectures": "spacy_argraph.Encoder.v1", "name": str(tiny_encoder)}
    fit(nlp := blank(tok2vec=layer | {"dropped_layers": 1}), gold[:1], 0)
    nlp.to_disk(tmp_path)
    model = spacy.load(tmp_path).get_pipe("argument_graph").model
    ids = torch.tensor([[2, 9, 8, 3]])
    kept = model.layers[0].shims[0].module.transformer.eval()(ids).last_hidden_state
    whole = huggingface.download(str(tiny_encoder))[0].eval()(ids, output_hidden_states=True)
    assert torch.allclose(kept, whole.hidden_states[1])
    with pytest.raises(ArgraphError, match="'dropped_layers' must be below the encoder's 2"):
        fit(blank(tok2vec=layer | {"dropped_layers": 2}), gold[:1], 0)


def test_a_side_layer_adds_a_link_network_that_is_trained_saved_and_compiled(
    trained, gold, tmp_path
):
    def scores(nlp):
        graph = nlp(gold[0].text)._.argument_graph
        return [item.score for item in (*graph.components, *graph.relations)]

    layer = {"@architectures": "spacy_argraph.Encoder.v1", "name": "unused", "side_layer": 1}
    nlp = blank(tok2vec=layer, frozen_layers=1)
    nlp.config["initialize"]["components"] = {"argument_graph": {"start_from": str(trained.path)}}
    fit(nlp, gold[:1], 30)
    expected = scores(nlp)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert scores(loaded) == pytest.approx(expected, abs=2e-4)
    compile_pipeline(loaded, int8=False)
    assert scores(loaded) == pytest.approx(expected, abs=2e-4)

    for weights in nlp.get_pipe("argument_graph").model.heads["linker"].parameters():
        weights.data.zero_()
    assert scores(nlp) != pytest.approx(expected, abs=2e-4)
    assert nlp.evaluate(examples(nlp, gold[:1]))["gold_link_f"] == 1  # from the side layer alone


@pytest.mark.parametrize(("side", "frozen"), [(2, 0), (-1, 0), (1, 2)])
def test_a_side_layer_that_cannot_be_read_is_refused(gold, tiny_encoder, side, frozen):
    layer = {"@architectures": "spacy_argraph.Encoder.v1", "name": str(tiny_encoder)}
    with pytest.raises(ArgraphError, match="'side_layer'"):
        fit(blank(tok2vec=layer | {"side_layer": side}, frozen_layers=frozen), gold[:1], 0)


@pytest.mark.parametrize("side", [0, 1])
def test_mixed_precision_trains_and_hands_on_float32(gold, tiny_encoder, monkeypatch, side):
    monkeypatch.setattr(huggingface, "has_native_bfloat16", lambda device: True)
    layer = {"@architectures": "spacy_argraph.Encoder.v1", "name": str(tiny_encoder)}
    nlp = blank(tok2vec=layer | {"side_layer": side})
    data = examples(nlp, gold[:1])
    optimizer = nlp.initialize(lambda: data)
    bert = nlp.get_pipe("argument_graph").model.layers[0].shims[0].module.transformer
    seen = set()
    bert.encoder.layer[0].intermediate.register_forward_hook(lambda m, i, out: seen.add(out.dtype))
    losses = [nlp.update(data, sgd=optimizer)["argument_graph"] for _ in range(5)]
    assert seen == {torch.bfloat16} and losses[-1] < losses[0]


def test_training_can_start_from_a_pipeline_with_new_labels(trained, gold):
    def relabel(graph):
        record = graph.to_dict()
        record["components"][-1]["label"] = "Aside"
        record["relations"][-1]["label"] = "a-new-link"
        return ArgumentGraph.from_dict(record)

    nlp = blank(tok2vec={"@architectures": "spacy_argraph.Encoder.v1", "name": "never-downloaded"})
    nlp.config["initialize"]["components"] = {"argument_graph": {"start_from": str(trained.path)}}
    nlp.initialize(lambda: examples(nlp, [*gold[1:], relabel(gold[0])]))
    assert {"Aside", "a-new-link"} < set(nlp.get_pipe("argument_graph").labels)
    assert nlp.evaluate(examples(nlp, gold[1:]))["relation_f"] > 0.8


GOOD = sketch(["Claim", "Premise"], [(1, 0, "support")], id="good")


@pytest.mark.parametrize(
    ("graphs", "message"),
    [
        ([sketch(["Claim", "Premise"], id="lonely")], "'lonely'.* has a relation"),
        (
            [GOOD, ArgumentGraph.build("a b c", [(0, 3, "C"), (2, 5, "C")], id="x7")],
            "'x7'.*overlap",
        ),
        ([GOOD, sketch(["Claim"], [(0, 0, "support")], id="x8")], "'x8'.*linked to itself"),
    ],
)
def test_bad_training_data_is_refused_by_name(graphs, message):
    with pytest.raises(ArgraphError, match=message):
        fit(blank(), graphs, 0)


def test_a_reader_that_dropped_the_graph_is_noticed():
    nlp = blank()
    with pytest.raises(ArgraphError, match="max_length"):
        nlp.initialize(lambda: [Example(nlp.make_doc("a b"), to_doc(nlp, GOOD)[:].as_doc())])


def test_boundaries_inside_a_token_are_counted_and_trained():
    graph = ArgumentGraph.build(
        "Stop it!And now", [(0, 8, "C"), (8, 15, "P")], [(1, 0, "x")], id="c1"
    )
    nlp = blank()
    with pytest.warns(UserWarning, match="2 components.*'c1'"):
        assert np.isfinite(
            fit(nlp, [graph, replace(GOOD, components=(), relations=()), ArgumentGraph("")], 2)
        ).all()
