"""Writes a trained network as the files that `encoder.runtime` reads."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from sentcore.document import NAME_TAGS, Floats
from sentcore.segmenting.sentences import MAX_WORDS
from sentcore.training.fitting import network_inputs
from sentcore.training.graph import Graph, array
from sentcore.training.lessons import Lesson
from sentcore.training.network import ARC_WIDTH, CTX_WIDTH, HEAD_WIDTH, SYNTAX_LAYERS, WIDTH, Layer, Network

Seen = dict[nn.Module, Floats]


def export(
    network: Network,
    rules: list[str],
    sample: list[Lesson],
    tokenizer: Tokenizer,
    valence: Callable[[str], int],
    folder: Path,
) -> None:
    """`sample` sets the activations' scales, so it should hold every kind of text."""
    network.eval()
    seen = _observe(network, [network_inputs([lesson], tokenizer, valence) for lesson in sample])
    (folder / "encoder.onnx").write_bytes(_encoder(network, seen))
    pieces = array(network.pieces.weight)
    scales = np.abs(pieces).max(1).clip(min=1e-8) / np.float32(127)
    np.savez(
        folder / "embeddings.npz",
        pieces=np.round(pieces / scales[:, None]).astype(np.int8),
        scales=scales,
        shapes=array(network.shapes),
        valences=array(network.valences),
        opening=array(network.opening),
    )
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "lemma-rules.txt").write_bytes("\n".join(rules).encode())


def _observe(network: Network, batches: list[list[Tensor]]) -> Seen:
    """What each linear layer reads."""
    rows = defaultdict(list)
    hooks = [
        module.register_forward_pre_hook(lambda module, inputs: rows[module].append(array(inputs[0][0])))
        for module in network.modules()
        if isinstance(module, nn.Linear)
    ]
    with torch.no_grad():
        for batch in batches:
            network(*batch)
    for hook in hooks:
        hook.remove()
    return {module: np.concatenate(found) for module, found in rows.items()}


def _layer(graph: Graph, states: str, layer: Layer, seen: Seen) -> str:
    parts = graph.linears(states, seen[layer.query], layer.query, layer.key, layer.value)
    attended = graph.op("MultiHeadAttention", *parts, num_heads=len(layer.query.bias) // HEAD_WIDTH)
    [mixed] = graph.linears(attended, seen[layer.mix], layer.mix)
    states = graph.norm(graph.op("Add", states, mixed), layer.mix_norm)
    [inner] = graph.linears(states, seen[layer.up], layer.up)
    [outer] = graph.linears(graph.op("Gelu", inner), seen[layer.down], layer.down)
    return graph.norm(graph.op("Add", states, outer), layer.down_norm)


def _encoder(network: Network, seen: Seen) -> bytes:
    graph = Graph()
    op = graph.op

    def heads(x: str, *names: str) -> list[str]:
        return graph.linears(x, seen[network.heads[names[0]]], *(network.heads[name] for name in names))

    length = op("Shape", "words", start=1, end=2)
    states = graph.norm(op("Add", "words", op("Slice", array(network.positions), [0], length)), network.norm)
    after = []
    for layer in network.layers:
        states = _layer(graph, states, layer, seen)
        after.append(states)
    dependent, head, label_dependent, label_head, tags = heads(
        after[SYNTAX_LAYERS - 1], "arc_dependent", "arc_head", "label_dependent", "label_head", "tags"
    )
    products = op("MatMul", dependent, op("Transpose", head, perm=[0, 2, 1]))
    bias = op("Slice", array(network.arc_bias(MAX_WORDS + 1)), [0, 0], op("Concat", length, length, axis=0))
    arcs = op("Add", op("Mul", products, np.float32(ARC_WIDTH**-0.5)), bias, name="arcs")
    governor = op("MatMul", op("Softmax", arcs), label_head)
    logits = heads(op("Gelu", op("Add", label_dependent, governor)), "relation")
    logits += heads(op("Gelu", tags), "word_class", "lemma", "name_tag")
    outputs: dict[str, list[str | int]] = {"arcs": ["sentences", "positions", "positions"]}
    for name, x in zip(("relation", "word_class", "lemma"), logits, strict=False):
        outputs[op("ArgMax", x, name=name, axis=2, keepdims=0)] = ["sentences", "positions"]
    outputs[op("Identity", logits[-1], name="name_scores")] = ["sentences", "positions", len(NAME_TAGS)]
    outputs[op("Gelu", *heads(states, "ctx"), name="ctx")] = ["sentences", "positions", CTX_WIDTH]
    return graph.serialize({"words": ["sentences", "positions", WIDTH]}, outputs)
