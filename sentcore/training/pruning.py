"""Shrinks the network while it trains, dropping the heads and units that do least for their time.

What is dropped is predicted from what stays, and the weights that read it are moved there. This is
Optimal Brain Surgeon (Hassibi and Stork 1993), for whole heads and units as in Kurtic et al. 2023.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from sentcore.training.network import HEAD_WIDTH, Layer, Network

# A head takes as long as this many feed-forward units, in ONNX Runtime on a CPU without VNNI.
HEAD_COST = 76
UNIT_BLOCK = 16  # the int8 kernels work on this many columns at once
RIDGE = 1e-3


def cost(layers: Iterable[Layer]) -> int:
    """The layers' time, in feed-forward units."""
    return sum(HEAD_COST * layer.mix.in_features // HEAD_WIDTH + layer.down.in_features for layer in layers)


class _Moments:
    """Of a linear layer's inputs, with a one for its bias, and of the gradients of its outputs."""

    def __init__(self, layer: nn.Linear) -> None:
        self.inputs = torch.zeros(layer.in_features + 1, layer.in_features + 1)
        self.gradients = torch.zeros(layer.out_features, layer.out_features)
        self.hook = layer.register_forward_hook(self._watch)

    def _watch(self, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        output.register_hook(lambda gradient: self._add(inputs[0].detach(), gradient))

    def _add(self, inputs: Tensor, gradient: Tensor) -> None:
        inputs, gradient = nn.functional.pad(inputs, (0, 1), value=1), gradient.flatten(0, 1).float()
        # A position counts by how much the loss depends on it, so padding does not.
        weight = gradient.norm(dim=1, keepdim=True).clamp(min=1e-12).sqrt()
        for moments, rows in (
            (self.inputs, inputs.flatten(0, 1).float() * weight),
            (self.gradients, gradient / weight),
        ):
            moments.addmm_(rows.T, rows)


@dataclass
class _Block:
    """A layer's heads or its feed-forward units, as a cut goes on."""

    writers: tuple[nn.Linear, ...]
    reader: nn.Linear
    group: int  # columns that go together
    groups_a_drop: int
    drop_cost: int
    moments: _Moments

    def __post_init__(self) -> None:
        inputs = self.moments.inputs.double()
        # By the median, since a few inputs are far wider than the rest.
        ridge = RIDGE * (inputs.diag() + inputs.diag().median()) + 1e-12
        self.inverse = torch.linalg.inv(inputs + ridge.diag())
        self.weight = torch.column_stack((self.reader.weight, self.reader.bias)).detach().double()
        self.groups = torch.arange(self.reader.in_features).view(-1, self.group)
        self._weigh()

    def _weigh(self) -> None:
        """Finds the next drop, and what it would add to the loss for each unit of time saved."""
        weights = self.weight.T[self.groups]
        effects = weights @ self.moments.gradients.double() @ weights.mT
        own = self.inverse[self.groups[:, :, None], self.groups[:, None]]
        self.harms = torch.linalg.solve(own, effects).diagonal(dim1=1, dim2=2).sum(1)
        least = self.harms.topk(self.groups_a_drop, largest=False).values
        self.harm = float(least.sum()) / self.drop_cost if len(self.groups) > len(least) else torch.inf

    def drop(self) -> None:
        for _ in range(self.groups_a_drop):
            stays = torch.arange(len(self.groups)) != self.harms.argmin()
            gone, self.groups = self.groups[~stays][0], self.groups[stays]
            shift = torch.linalg.solve(self.inverse[gone[:, None], gone], self.inverse[gone])
            self.weight -= self.weight[:, gone] @ shift
            self.inverse -= self.inverse[:, gone] @ shift
            self._weigh()


class Pruner:
    """Watches some steps of training, and then makes one cut."""

    def __init__(self, network: Network) -> None:
        self._layers: list[Layer] = list(network.layers)
        self._moments = {r: _Moments(r) for layer in self._layers for r in (layer.mix, layer.down)}

    def cut(self, budget: int, optimizer: torch.optim.Optimizer) -> None:
        """Brings the layers' `cost` within the budget."""
        blocks = []
        for layer in self._layers:
            attention, mix, down = (layer.query, layer.key, layer.value), layer.mix, layer.down
            blocks.append(_Block(attention, mix, HEAD_WIDTH, 1, HEAD_COST, self._moments[mix]))
            blocks.append(_Block((layer.up,), down, 1, UNIT_BLOCK, UNIT_BLOCK, self._moments[down]))
        excess = cost(self._layers) - budget
        while excess > 0:
            cheapest = min(blocks, key=lambda block: block.harm)
            cheapest.drop()
            excess -= cheapest.drop_cost
        for block in blocks:
            block.moments.hook.remove()
            _apply(block, optimizer)


def _apply(block: _Block, optimizer: torch.optim.Optimizer) -> None:
    reader, units = block.reader, block.groups.flatten()
    with torch.no_grad():
        reader.weight[:], reader.bias[:] = block.weight[:, :-1], block.weight[:, -1]
    reader.in_features = len(units)
    slices = [(writer, name, 0) for writer in block.writers for name in ("weight", "bias")]
    for module, name, axis in [*slices, (reader, "weight", 1)]:
        old = getattr(module, name)
        new = nn.Parameter(old.detach().index_select(axis, units))
        setattr(module, name, new)
        moments = optimizer.state.pop(old, {})
        optimizer.state[new] = {
            key: value.index_select(axis, units) if value.dim() else value for key, value in moments.items()
        }
        for group in optimizer.param_groups:
            group["params"] = [new if p is old else p for p in group["params"]]
