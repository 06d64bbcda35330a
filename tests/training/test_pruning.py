import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the training extra")

from sentcore.training.fitting import cut_schedule  # noqa: E402
from sentcore.training.network import HEAD_WIDTH, LAYERS, WIDTH, Network, from_weights  # noqa: E402
from sentcore.training.pruning import HEAD_COST, UNIT_BLOCK, Pruner, cost  # noqa: E402


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network([(2, 2 * UNIT_BLOCK)] * LAYERS)


def run(network, states):
    for layer in network.layers:
        states = layer(states, torch.zeros(1, 1, 1, dtype=torch.bool))
    return states


def cut(network, budget):
    optimizer = torch.optim.AdamW(network.layers.parameters(), lr=0)
    pruner, states = Pruner(network), torch.randn(40, 12, WIDTH)
    (run(network, states) * torch.randn_like(states)).sum().backward()
    optimizer.step()
    pruner.cut(budget, optimizer)
    return optimizer


def sizes(network):
    return [(len(layer.query.bias) // HEAD_WIDTH, len(layer.up.bias)) for layer in network.layers]


def test_a_cut_drops_what_has_no_effect_wherever_it_is(network):
    with torch.no_grad():
        network.layers[1].mix.weight[:, :HEAD_WIDTH] = network.layers[4].down.weight[:, ::2] = 0
    states = torch.randn(3, 9, WIDTH)
    before = run(network, states)
    cut(network, cost(network.layers) - HEAD_COST - UNIT_BLOCK)
    smaller = from_weights(network.state_dict())
    assert sizes(smaller) == [(2, 32), (1, 32), (2, 32), (2, 32), (2, 16), (2, 32)]
    torch.testing.assert_close(run(smaller, states), before)


def test_a_dropped_unit_leaves_its_work_to_its_copy(network):
    up = network.layers[2].up
    with torch.no_grad():
        up.weight[UNIT_BLOCK:], up.bias[UNIT_BLOCK:] = up.weight[:UNIT_BLOCK], up.bias[:UNIT_BLOCK]
    states = torch.randn(3, 9, WIDTH)
    before = run(network, states)
    cut(network, cost(network.layers) - UNIT_BLOCK)
    assert sizes(network)[2] == (2, UNIT_BLOCK)
    torch.testing.assert_close(run(network, states), before, atol=0.02, rtol=0)


def test_training_goes_on_after_a_cut(network):
    optimizer = cut(network, cost(network.layers) * 2 // 3)
    before = [p.detach().clone() for p in network.layers.parameters()]
    optimizer.param_groups[0]["lr"] = 0.1
    run(network, torch.randn(3, 9, WIDTH)).square().sum().backward()
    optimizer.step()
    assert not any(map(torch.equal, before, network.layers.parameters()))


@pytest.mark.parametrize("steps", [1, 7, 20_000])
def test_the_cuts_end_at_the_budget_within_the_run(steps):
    cuts = cut_schedule(5000, 3000, steps)
    assert max(cuts) < steps and cuts[max(cuts)] == 3000
    assert (np.diff(list(cuts.values())) < 0).all()
