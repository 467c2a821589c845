"""The parts of GraphParser's network that a fit to the training data would not show."""

from itertools import product

import pytest
import torch
from torch.distributions import Bernoulli, Categorical, kl_divergence

from spacy_argraph.nn.graph_parser import GraphParser
from spacy_argraph.nn.pair_context import PairContext


def test_a_pair_reads_its_reverse_its_neighbours_and_the_strongest_links_at_its_ends():
    torch.manual_seed(0)
    network, pairs = PairContext(8).eval(), torch.rand(7, 7, 8)

    def read_by_2_to_5(value):
        found = set()
        for place in product(range(7), repeat=2):
            changed = pairs.clone()
            changed[place] = value
            if not torch.allclose(network(changed)[2, 5], network(pairs)[2, 5]):
                found.add(place)
        return found

    assert read_by_2_to_5(9.0) == {p for p in product(range(7), repeat=2) if {2, 5} & set(p)}
    pairs[0], pairs[:, 0] = 2.0, 2.0  # now every component's strongest links are with the first
    strongest = {(0, 2), (0, 5), (2, 0), (5, 0)}
    assert read_by_2_to_5(-1.0) == {(2, 5), (5, 2), (1, 5), (3, 5)} | strongest


@pytest.mark.parametrize("single_target", [True, False])
def test_disagreement_is_the_symmetric_kl_divergence(single_target):
    def both_ways(distribution, a, b):
        p, q = distribution(logits=a), distribution(logits=b)
        return (kl_divergence(p, q) + kl_divergence(q, p)) / 2

    torch.manual_seed(0)
    network = GraphParser(4, 3, 2, single_target=single_target, hidden=4, dropout=0, pair_rounds=0)
    first, second = ((torch.randn(5, 3), torch.randn(5, 5)) for _ in range(2))
    links = both_ways(Categorical if single_target else Bernoulli, first[1], second[1])
    expected = links.sum() - (0 if single_target else links.trace())
    expected += both_ways(Categorical, first[0], second[0]).sum()
    assert network.disagreement(first, second).item() == pytest.approx(expected.item(), rel=1e-5)
