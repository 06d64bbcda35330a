"""Shrinks the network while it trains, dropping the heads and units that the loss needs least."""

import torch
from torch import Tensor, nn

from sentcore.training.network import HEAD_WIDTH, Layer, Network

# The size at which the int8 encoder is three times as fast as the peer on a CPU without VNNI.
HEADS, INNER = 6, 512
# Heads and feed-forward units a layer after each cut: quick at first, while there is slack.
CUTS = ((11, 1280), (10, 1056), (9, 864), (8, 720), (7, 608), (HEADS, INNER))


class Pruner:
    def __init__(self, network: Network, optimizer: torch.optim.Optimizer) -> None:
        self._layers: list[Layer] = list(network.layers)
        self._optimizer = optimizer
        self._need: dict[nn.Linear, Tensor] = {}

    def observe(self) -> None:
        """Adds up each unit's first-order effect on the loss (Molchanov et al. 2019)."""
        for layer in self._layers:
            for reader, group in ((layer.mix, HEAD_WIDTH), (layer.down, 1)):
                effect = (reader.weight.detach() * reader.weight.grad).sum(0).view(-1, group).sum(1).abs()
                self._need[reader] = self._need.get(reader, 0) + effect

    def cut(self, heads: int, inner: int) -> None:
        for layer in self._layers:
            kept = self._need[layer.mix].topk(heads).indices.sort().values
            columns = (kept[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
            self._keep(columns, (layer.query, layer.key, layer.value), layer.mix)
            self._keep(self._need[layer.down].topk(inner).indices.sort().values, (layer.up,), layer.down)
        self._need.clear()

    def _keep(self, units: Tensor, writers: tuple[nn.Linear, ...], reader: nn.Linear) -> None:
        slices = [(writer, name, 0) for writer in writers for name in ("weight", "bias")]
        for module, name, axis in [*slices, (reader, "weight", 1)]:
            old = getattr(module, name)
            new = nn.Parameter(old.detach().index_select(axis, units))
            setattr(module, name, new)
            moments = self._optimizer.state.pop(old)
            self._optimizer.state[new] = {
                key: value.index_select(axis, units) if value.dim() else value
                for key, value in moments.items()
            }
            for group in self._optimizer.param_groups:
                group["params"] = [new if p is old else p for p in group["params"]]
