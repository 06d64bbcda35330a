"""Writes a trained network as the files that `encoder.runtime` reads."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from onnx import TensorProto
from tokenizers import Tokenizer

from sentcore.document import NAME_TAGS
from sentcore.encoder.lemmas import RULES_FILE
from sentcore.encoder.veil import REACHES
from sentcore.segmenting.sentences import MAX_WORDS
from sentcore.training.fitting import network_inputs
from sentcore.training.graph import Graph, Seen, array, observe
from sentcore.training.lessons import Lesson
from sentcore.training.network import ARC_WIDTH, CTX_WIDTH, HEAD_WIDTH, SYNTAX_LAYERS, WIDTH, Network, Veil

# Taken off the logit of "no aspect". The sets mark a rated verb only at times, so the head is too shy.
ASPECT_LEAN = 3.0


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
    (folder / "veil.onnx").write_bytes(_veil(network.veil, seen))
    pieces = array(network.pieces.weight)
    scales = np.abs(pieces).max(1).clip(min=1e-8) / np.float32(127)
    np.savez(
        folder / "embeddings.npz",
        pieces=np.round(pieces / scales[:, None]).astype(np.int8),
        scales=scales,
        shapes=array(network.shapes),
        valences=array(network.valences),
        opening=array(network.opening),
        blank=array(network.blank),
    )
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / RULES_FILE).write_bytes("\n".join(rules).encode())


def _veil(veil: Veil, seen: Seen) -> bytes:
    graph = Graph()
    op = graph.op
    [states] = graph.linears(graph.norm("words", veil.norm), seen[veil.narrow], veil.narrow)
    for number, layer in enumerate(veil.layers):
        # Window -1 is the row of zeros at the end.
        around = op("Gather", op("Pad", states, [0, 0, 0, 0, 1, 0]), op("Gather", "windows", number), axis=1)
        states = op(
            "Add", states, op("Gelu", *graph.linears(op("Reshape", around, [0, 0, -1]), seen[layer], layer))
        )
    [verdict] = graph.linears(states, seen[veil.verdict], veil.verdict)
    inputs: dict[str, list[str | int]] = {"words": [1, "count", WIDTH], "windows": [len(REACHES), "count", 3]}
    return graph.serialize(inputs, {verdict: [1, "count", 1]}, ["windows"])


def _encoder(network: Network, seen: Seen) -> bytes:
    """Its inputs are as in `veil.Layout`."""
    graph = Graph()
    op = graph.op

    def heads(x: str, *names: str) -> list[str]:
        return graph.linears(x, seen[network.heads[names[0]]], *(network.heads[name] for name in names))

    def pick(x: str, positions: str) -> str:
        return op("GatherND", x, op("Unsqueeze", positions, [2]), batch_dims=1)

    states = op("Add", "words", op("Gather", array(network.positions), "place"))
    states = graph.norm(op("Add", states, op("Gather", array(network.parts), "part")), network.norm)
    veiled = op("Cast", op("Greater", "part", 0), to=TensorProto.FLOAT)
    blind = op("Mul", op("Sub", veiled, np.float32(1)), np.float32(1e4))
    unseen = op("Mul", op("Unsqueeze", blind, [1, 3]), op("Unsqueeze", veiled, [1, 2]))
    after = []
    for layer in network.layers:
        states = graph.layer(states, dict(layer.named_children()), seen, HEAD_WIDTH, unseen, relu=True)
        after.append(states)
    dependent, head, label_dependent, label_head, tags = heads(
        pick(after[SYNTAX_LAYERS - 1], "own"),
        "arc_dependent",
        "arc_head",
        "label_dependent",
        "label_head",
        "tags",
    )
    products = op("MatMul", dependent, op("Transpose", head, perm=[0, 2, 1]))
    length = op("Shape", "own", start=1, end=2)
    bias = op("Slice", array(network.arc_bias(MAX_WORDS + 1)), [0, 0], op("Concat", length, length, axis=0))
    arcs = op("Add", op("Mul", products, np.float32(ARC_WIDTH**-0.5)), bias, name="arcs")
    governor = op("MatMul", op("Softmax", arcs), label_head)
    logits = heads(op("Gelu", op("Add", label_dependent, governor)), "relation")
    logits += heads(op("Gelu", tags), "word_class", "lemma", "name_tag")
    by_position: list[str | int] = ["sentences", "positions"]
    by_word: list[str | int] = ["sentences", "length"]
    codes = ("relation", "word_class", "lemma")
    outputs = {"arcs": [*by_word, "length"]}
    for name, x in zip(codes, logits, strict=False):
        outputs[op("ArgMax", x, name=name, axis=2, keepdims=0)] = by_word
    outputs[op("Identity", logits[-1], name="name_scores")] = [*by_word, len(NAME_TAGS)]
    aspect, ctx = heads(pick(states, "voice"), "aspect_tag", "ctx")
    aspect = op("Sub", aspect, np.array([ASPECT_LEAN, 0, 0], np.float32))
    outputs[op("ArgMax", aspect, name="aspect_tag", axis=2, keepdims=0)] = by_word
    outputs[op("Gelu", ctx, name="ctx")] = [*by_word, CTX_WIDTH]
    layout = {"place": by_position, "part": by_position, "own": by_word, "voice": by_word}
    return graph.serialize(
        {"words": [*by_position, WIDTH], **layout}, outputs, [*layout, *codes, "aspect_tag"]
    )
