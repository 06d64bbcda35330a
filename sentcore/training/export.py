"""Writes a trained network as the files that `encoder.runtime` reads."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sentcore.document import NAME_TAGS
from sentcore.encoder.lemmas import RULES_FILE
from sentcore.segmenting.sentences import MAX_WORDS
from sentcore.training.fitting import network_inputs
from sentcore.training.graph import Graph, Seen, array, observe
from sentcore.training.lessons import Lesson
from sentcore.training.network import ARC_WIDTH, CTX_WIDTH, HEAD_WIDTH, SYNTAX_LAYERS, WIDTH, Network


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
    seen = observe(network, (network_inputs([lesson], tokenizer, valence) for lesson in sample))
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
    (folder / RULES_FILE).write_bytes("\n".join(rules).encode())


def _encoder(network: Network, seen: Seen) -> bytes:
    graph = Graph()
    op = graph.op

    def heads(x: str, *names: str) -> list[str]:
        return graph.linears(x, seen[network.heads[names[0]]], *(network.heads[name] for name in names))

    length = op("Shape", "words", start=1, end=2)
    states = graph.norm(op("Add", "words", op("Slice", array(network.positions), [0], length)), network.norm)
    after = []
    for layer in network.layers:
        states = graph.layer(states, dict(layer.named_children()), seen, HEAD_WIDTH)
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
