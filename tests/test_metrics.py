from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import sketch

from spacy_argraph import ArgumentGraph, set_graph, to_doc
from spacy_argraph.calibration import calibrated, calibration_error, fit_calibration
from spacy_argraph.metrics import GOLD_LINK_LABELS, Tally, given_scores, raw_scores, tally_pairs
from spacy_argraph.scorer import score_examples

M, C, P = "MajorClaim", "Claim", "Premise"
GOLD = sketch([M, C, P, P, M], [(1, 0, "support"), (2, 1, "support"), (3, 1, "attack")])


def total(gold, predicted, **options):
    return Tally.total(tally_pairs([(gold, predicted)], **options))


def test_the_three_tasks_on_gold_spans():
    predicted = sketch(
        [M, C, P, C, M],
        [(1, 4, "support"), (2, 1, "support"), (3, 0, "support")],
        meta={GOLD_LINK_LABELS: [[3, 1, "attack"]]},
    )
    scores = given_scores(total(GOLD, predicted))
    assert scores["gold_type_f"] == pytest.approx((1 + 2 / 3 + 2 / 3) / 3)
    assert scores["gold_link_f"] == pytest.approx(2 / 3)  # a link to a restatement is right
    assert scores["gold_no_link_f"] == pytest.approx(16 / 17)
    assert scores["gold_label_f"] == 1  # scored on gold links, found or not
    assert (scores["gold_premise_link_p"], scores["gold_premise_link_r"]) == (1, 0.5)
    assert raw_scores(total(GOLD, predicted))["attachment_f"] == pytest.approx(4 / 5)


def test_a_missed_span_takes_its_links_with_it_whatever_the_tokens():
    nlp = spacy.blank("en")
    predicted = Doc(nlp.vocab, words=["a", "b c", "d", "e"], spaces=[True, True, True, False])
    parts = [(0, 1, M), (2, 5, C), (6, 7, P), (8, 9, M)]
    set_graph(
        predicted, ArgumentGraph.build(GOLD.text, parts, [(1, 0, "support"), (2, 1, "attack")])
    )
    scores = score_examples([Example(predicted, to_doc(nlp, GOLD))])
    assert (scores["span_p"], scores["span_r"], scores["relation_f"]) == (3 / 4, 3 / 5, 0)


@pytest.mark.parametrize(
    ("end", "exact", "overlap"), [(10, 1, 1), (6, 0, 1), (5, 0, 0), (20, 0, 0)]
)
def test_overlap_needs_more_than_half_of_the_longer_span(end, exact, overlap):
    gold, predicted = (ArgumentGraph.build("x" * 20, [(0, e, C)]) for e in (10, end))
    assert raw_scores(total(gold, predicted))["span_f"] == exact
    assert raw_scores(total(gold, predicted, overlap=True))["span_f"] == overlap


def test_different_schemes_are_compared_by_role():
    renamed = replace(
        GOLD, relations=tuple(replace(r, label=r.label + "s") for r in GOLD.relations)
    )
    assert raw_scores(total(renamed, GOLD))["relation_f"] == 1


def test_calibration_mends_overconfident_scores():
    random = np.random.default_rng(0)
    odds = random.normal(size=4000)
    right = random.random(4000) < 1 / (1 + np.exp(-odds))
    outcomes = list(zip(1 / (1 + np.exp(-4 * odds - 1)), right, strict=True))
    fit = fit_calibration(outcomes)
    assert calibration_error(outcomes) > 0.15
    assert calibration_error([(calibrated(p, fit), r) for p, r in outcomes]) < 0.03
