import json

import pytest
from support import sketch, texts

from spacy_argraph import ArgraphError, ArgumentGraph, Roles

M, C, P = "MajorClaim", "Claim", "Premise"


@pytest.fixture
def essay():
    """a and h state the thesis. b is backed, d is bare, e is answered by f, and g is not."""
    links = [(1, 0, "support"), (2, 1, "support"), (3, 7, "support"), (4, 0, "attack")]
    return sketch([M, C, P, C, C, P, C, M], [*links, (5, 4, "attack"), (6, 0, "attack")])


def test_restatements_share_their_supporters_and_attackers(essay):
    for statement in essay.major_claims:
        assert texts(essay.supporters(statement)) == "bd"
        assert texts(essay.attackers(statement)) == "eg"


def test_unsupported_leaves_out_objections(essay):
    assert texts(essay.unsupported()) == "d"


def test_unanswered_leaves_out_rebuttals(essay):
    assert texts(essay.unanswered()) == "g"


def test_a_reply_to_a_rebuttal_is_an_objection():
    graph = sketch([M, C, P, P], [(1, 0, "attack"), (2, 1, "attack"), (3, 2, "attack")])
    assert texts(graph.unanswered()) == "d"
    assert texts(graph.unsupported()) == "a"


def test_theses_of_different_sections_stay_apart():
    graph = sketch([(M, None, 0), (C, None, 0), (M, None, 1)], [(1, 0, "support")])
    assert texts(graph.unsupported()) == "bc"
    assert ArgumentGraph.from_dict(graph.to_dict()) == graph


def test_major_claim_is_the_most_certain():
    assert sketch([(M, 0.4), (M, 0.9)]).major_claim.text == "b"
    assert sketch([M, M]).major_claim.text == "a"
    assert sketch([P]).major_claim is None


def test_questions_end_on_cycles():
    graph = sketch(["value", "value"], [(0, 1, "reason"), (1, 0, "reason")])
    assert graph.unsupported() == []


def test_filter_drops_uncertain_items_and_what_hangs_on_them():
    links = [(1, 0, "support", 0.9), (2, 0, "support", 0.5), (3, 0, "support")]
    kept = sketch([(M, 0.9), (C, 0.2), (C, 0.8), C], links).filter(min_score=0.8)
    assert texts(kept.components) == "acd"
    assert [r.source.text for r in kept.relations] == ["d"]


@pytest.mark.parametrize("question", ["unsupported", "unanswered"])
def test_untyped_links_cannot_answer(question):
    with pytest.raises(ArgraphError, match="'link'"):
        getattr(sketch([M, C], [(1, 0, "link")]), question)()


def test_a_scheme_without_attacks_cannot_list_objections():
    roles = Roles().for_labels(["policy", "fact"], ["reason"])
    graph = sketch(["policy", "fact", "policy"], [(1, 0, "reason")], roles=roles)
    assert texts(graph.unsupported()) == "c"
    with pytest.raises(ArgraphError, match="no label that means attack"):
        graph.unanswered()


def test_own_labels_answer_through_roles_which_the_record_keeps():
    types, links = ["These", "Grund", "Grund"], [(1, 0, "pro")]
    with pytest.raises(ArgraphError, match="roles"):
        sketch(types).unsupported()
    roles = Roles.from_dict({"thesis": "These", "claim": ["Grund"], "support": ["pro"]})
    record = json.loads(json.dumps(sketch(types, links, roles=roles).to_dict()))
    assert texts(ArgumentGraph.from_dict(record).unsupported()) == "bc"
    with pytest.raises(ArgraphError, match="no role 'theses'"):
        Roles.from_dict({"theses": ["These"]})


def test_networkx_runs_from_source_to_target(essay):
    network = essay.to_networkx()
    assert network.edges[5, 4] == {"label": "attack", "score": None}
    assert network.nodes[1] == {
        "text": "b",
        "start_char": 2,
        "end_char": 3,
        "label": C,
        "score": None,
    }


def test_records_may_list_components_in_any_order():
    components = [{"start": 2, "end": 3, "label": C}, {"start": 0, "end": 1, "label": M}]
    relations = [{"source": 0, "target": 1, "label": "support"}]
    graph = ArgumentGraph.from_dict(
        {"text": "a b", "components": components, "relations": relations}
    )
    assert graph == sketch([M, C], [(1, 0, "support")])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": None}, "string 'text'"),
        ({"components": [{"start": 0, "end": 9, "label": C}]}, "does not lie within"),
        ({"components": [{"start": 0, "end": 1}]}, "lacks the field 'label'"),
        ({"components": [{"start": 0, "end": 1, "label": C, "score": 7}]}, "from 0 to 1"),
        ({"components": [{"start": 0, "end": 1, "label": C}] * 2}, "two components"),
        ({"relations": [{"source": 0, "target": -1, "label": "support"}]}, "missing component"),
    ],
)
def test_bad_records_are_refused(change, message):
    with pytest.raises(ArgraphError, match=message):
        ArgumentGraph.from_dict(sketch([M, C]).to_dict() | change)
