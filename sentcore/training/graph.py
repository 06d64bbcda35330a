"""A small builder of ONNX graphs whose linear layers are int8 with static scales."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from sentcore.document import Floats

Seen = dict[nn.Module, Floats]

# Seven-bit weights: full-range ones saturate on CPUs without VNNI.
WEIGHT_LIMIT = 63
_CONTRIB = {"MatMulIntegerToFloat", "Gelu"}


def array(tensor: Tensor) -> Floats:
    return tensor.detach().numpy()


def observe(model: nn.Module, calls: Iterable[Sequence[Any]]) -> Seen:
    """What each linear layer reads in these calls, each of one text."""
    rows = defaultdict(list)
    hooks = [
        module.register_forward_pre_hook(lambda module, inputs: rows[module].append(array(inputs[0][0])))
        for module in model.modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        for arguments in calls:
            model(*arguments)
    for hook in hooks:
        hook.remove()
    return {module: np.concatenate(found) for module, found in rows.items()}


def _smoothing(seen: Floats, *layers: nn.Linear) -> Floats:
    """Factors that take each channel half-way toward its weights' range, since a few are far wider than
    the rest (SmoothQuant, Xiao et al. 2023)."""
    reach = np.abs(seen).max(0) + 1e-2
    widest = np.abs(np.concatenate([array(layer.weight) for layer in layers])).max(0) + 1e-4
    return np.sqrt(widest / reach).astype(np.float32)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Adds a node and returns its output's name. Inputs are such names, or constants."""
        names = [i if isinstance(i, str) else self._constant(i) for i in inputs]
        name = name or f"n{len(self._nodes)}"
        domain = "com.microsoft" if kind in _CONTRIB else ""
        self._nodes.append(helper.make_node(kind, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self._constants)}"))
        return self._constants[-1].name

    def norm(self, x: str, layer: nn.LayerNorm) -> str:
        return self.op("LayerNormalization", x, array(layer.weight), array(layer.bias), epsilon=layer.eps)

    def linears(self, x: str, seen: Floats, *layers: nn.Linear, gain: Floats | float = 1.0) -> list[str]:
        """Layers that read one input, of which `seen` is a sample. `gain` scales the last one's outputs."""
        return self._products(self.op("Mul", x, _smoothing(seen, *layers)), seen, *layers, gain=gain)

    def _products(self, x: str, seen: Floats, *layers: nn.Linear, gain: Floats | float = 1.0) -> list[str]:
        """As `linears`, for an input that is scaled by its `_smoothing` already."""
        smooth = _smoothing(seen, *layers)
        low, high = (seen.min(0) * smooth).min(), (seen.max(0) * smooth).max()
        scale = np.float32((high - min(low, 0)) / 255)
        zero = np.uint8(round(-min(low, 0) / scale))
        quantized = self.op("QuantizeLinear", x, scale, zero)
        mean = seen.mean(0) * smooth
        outputs = []
        for layer in layers:
            weight = (array(layer.weight) / smooth).T
            steps = np.abs(weight).max(0) / np.float32(WEIGHT_LIMIT)
            rounded = np.round(weight / steps).astype(np.int8)
            # Rounding shifts each output by a constant on average, which the bias takes back.
            bias = array(layer.bias) + mean @ (weight - rounded * steps)
            if layer is layers[-1]:
                steps, bias = steps * gain, bias * gain
            outputs.append(self.op("MatMulIntegerToFloat", quantized, rounded, scale, steps, zero, "", bias))
        return outputs

    def layer(
        self, states: str, parts: dict[str, nn.Module], seen: Seen, head_width: int, *bias: str, relu: bool
    ) -> str:
        """A transformer layer, for batches that have no padding. `bias` is added to attention scores.

        Scaling a channel passes through attention and ReLU, so the layer before them can do it for free.
        """
        query, key, value, mix, up, down = (
            parts[name] for name in ("query", "key", "value", "mix", "up", "down")
        )
        heads = len(query.bias) // head_width
        asked = self.linears(states, seen[query], query, key, value, gain=_smoothing(seen[mix], mix))
        attended = self.op("Attention", *asked, *bias, q_num_heads=heads, kv_num_heads=heads)
        [mixed] = self._products(attended, seen[mix], mix)
        states = self.norm(self.op("Add", states, mixed), parts["mix_norm"])
        if relu:
            # `down` has seen nothing below zero, so quantising its input cuts that off.
            [inner] = self.linears(states, seen[up], up, gain=_smoothing(seen[down], down))
            [fed] = self._products(inner, seen[down], down)
        else:
            [fed] = self.linears(self.op("Gelu", *self.linears(states, seen[up], up)), seen[down], down)
        return self.norm(self.op("Add", states, fed), parts["down_norm"])

    def serialize(
        self, inputs: dict[str, list[Any]], outputs: dict[str, list[Any]], codes: Container[str] = ()
    ) -> bytes:
        """Names come with their shapes. Those in `codes` hold integers, and the others floats."""
        kinds = {False: onnx.TensorProto.FLOAT, True: onnx.TensorProto.INT64}
        given, wanted = (
            [helper.make_tensor_value_info(name, kinds[name in codes], shape) for name, shape in side.items()]
            for side in (inputs, outputs)
        )
        graph = helper.make_graph(self._nodes, "encoder", given, wanted, self._constants)
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=11).SerializeToString()
