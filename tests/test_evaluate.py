import json

import pytest

from spacy_argraph.cli import main
from spacy_argraph.evaluation import predict_given, predict_raw
from spacy_argraph.formats import write_graphs


@pytest.fixture
def evaluate(capsys):
    def call(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["evaluate", *map(str, arguments)])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return err if status else out

    return call


def test_saved_predictions_score_as_the_pipeline_did(evaluate, compiled, gold_file, tmp_path):
    options = ("--json", "--bootstrap", 50)
    scores = json.loads(
        evaluate(
            gold_file, "--pipeline", compiled, "--save-predictions", tmp_path / "run", *options
        )
    )
    low, high = scores["relation_f_interval"]
    assert 0.7 < low <= scores["relation_f"] <= high
    for mode in ("raw", "given"):
        file = tmp_path / f"run.{mode}.jsonl"
        assert '"text"' not in file.read_text()
        again = json.loads(evaluate(gold_file, "--predictions", file, "--spans", mode, *options))
        assert len(again) > 15 and again.items() <= scores.items()
    assert "exists" in evaluate(gold_file, "--save-predictions", tmp_path / "run", status=1)


def test_a_builder_gets_a_table_with_the_tree_metrics(evaluate, gold_file):
    table = evaluate(
        gold_file, "--builder", "discourse", "--match", "overlap", "--keep-major-claim"
    )
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert rows[0] == "12 documents" and "Major claim agreement 1.000" in rows


def test_a_missing_prediction_is_named(evaluate, gold, gold_file, tmp_path):
    write_graphs(gold[1:], tmp_path / "some.jsonl")
    assert repr(gold[0].id) in evaluate(
        gold_file, "--predictions", tmp_path / "some.jsonl", status=1
    )


@pytest.mark.parametrize(("predict", "setting"), [(predict_given, None), (predict_raw, "mine")])
def test_predicting_leaves_the_pipeline_as_it_was(make_nlp, gold, predict, setting):
    nlp = make_nlp(given_spans=setting)
    assert [graph.text for graph in predict(nlp, gold[:1])] == [gold[0].text]
    assert nlp.get_pipe("argument_graph").given_spans == setting
