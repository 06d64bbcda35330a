"""The encoder as PyTorch trains it: MiniLM over whole words, with a head for each task."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sentcore.document import ASPECT_TAGS, NAME_TAGS, RELATIONS, WORD_CLASSES, Ints
from sentcore.encoder.inputs import SHAPE_COUNT, VALENCE_COUNT
from sentcore.encoder.veil import PART_COUNT, REACHES, lay_out, veiled_words, windows
from sentcore.segmenting.sentences import MAX_WORDS

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEAD_WIDTH, LAYERS, VOCABULARY = 384, 32, 6, 30522
# Syntax and names are read off below the top, which leaves the last layer to sentiment.
SYNTAX_LAYERS = 5
ARC_WIDTH, LABEL_WIDTH, TAG_WIDTH, CTX_WIDTH, VEIL_WIDTH = 96, 96, 160, 64, 96
LEMMA_RULES = 160
REACH = 16  # arcs longer than this share one bias
_CLS, _SMITH = 101, 3044  # pieces


class Layer(nn.Module):
    def __init__(self, heads: int, inner: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(WIDTH, heads * HEAD_WIDTH) for _ in range(3))
        self.mix = nn.Linear(heads * HEAD_WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.up = nn.Linear(WIDTH, inner)
        self.down = nn.Linear(inner, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, unseen: Tensor) -> Tensor:
        query, key, value = (
            part(states).unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        # Spelled out, since the fused kernel's backward pass is slow on short sentences.
        scores = (query @ key.transpose(2, 3) / HEAD_WIDTH**0.5).masked_fill(unseen[:, None], -1e4)
        attended = scores.softmax(-1) @ value
        states = self.mix_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))
        # MiniLM has GELU here, but in int8 a ReLU takes no time.
        return self.down_norm(states + self.down(self.up(states).relu()))


class Veil(nn.Module):
    """Convolutions that tell which words look like names."""

    def __init__(self) -> None:
        super().__init__()
        self.norm, self.narrow = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, VEIL_WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * VEIL_WIDTH, VEIL_WIDTH) for _ in REACHES)
        self.verdict = nn.Linear(VEIL_WIDTH, 1)
        nn.init.constant_(self.verdict.bias, -3)

    def forward(self, words: Tensor, bounds: Ints) -> Tensor:
        states = self.narrow(functional.dropout(self.norm(words[None]), 0.1, self.training))
        for layer, window in zip(self.layers, torch.from_numpy(windows(bounds)), strict=True):
            around = functional.embedding(window + 1, functional.pad(states[0], (0, 0, 1, 0)))
            states = states + functional.gelu(layer(around.flatten(1)[None]))
        return self.verdict(states)[0, :, 0]


def _rows(flat: Ints | Tensor, bounds: Ints, opening: bool = False) -> Tensor:
    """By sentence, padded with zeros; with `opening`, after one more."""
    rows = nn.utils.rnn.pad_sequence(torch.as_tensor(flat).split(np.diff(bounds).tolist()), batch_first=True)
    return functional.pad(rows, (int(opening), 0))


def _pick(states: Tensor, positions: Tensor) -> Tensor:
    flat = positions + states.shape[1] * torch.arange(len(states))[:, None]
    return functional.embedding(flat, states.flatten(0, 1))


class Outputs(NamedTuple):
    """By sentence and word. Word 0 stands before the first, and is the root's head."""

    arcs: Tensor
    relation: Tensor
    word_class: Tensor
    lemma: Tensor
    name_tag: Tensor
    aspect_tag: Tensor
    ctx: Tensor
    veil: Tensor


class Network(nn.Module):
    def __init__(self, sizes: list[tuple[int, int]]) -> None:
        """`sizes` are each layer's heads and feed-forward units."""
        super().__init__()
        self.pieces = nn.Embedding(VOCABULARY, WIDTH, padding_idx=0, sparse=True)
        self.shapes = nn.Parameter(torch.zeros(SHAPE_COUNT, WIDTH))
        self.valences = nn.Parameter(torch.zeros(VALENCE_COUNT, WIDTH))
        self.opening = nn.Parameter(torch.zeros(WIDTH))
        self.blank = nn.Parameter(torch.zeros(WIDTH))
        self.parts = nn.Parameter(torch.zeros(PART_COUNT, WIDTH))
        self.veil = Veil()
        self.positions = nn.Parameter(torch.zeros(MAX_WORDS + 1, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer(heads, inner) for heads, inner in sizes)
        self.heads = nn.ModuleDict(
            {
                "arc_dependent": nn.Linear(WIDTH, ARC_WIDTH),
                "arc_head": nn.Linear(WIDTH, ARC_WIDTH),
                "label_dependent": nn.Linear(WIDTH, LABEL_WIDTH),
                "label_head": nn.Linear(WIDTH, LABEL_WIDTH),
                "relation": nn.Linear(LABEL_WIDTH, len(RELATIONS)),
                "tags": nn.Linear(WIDTH, TAG_WIDTH),
                "word_class": nn.Linear(TAG_WIDTH, len(WORD_CLASSES)),
                "lemma": nn.Linear(TAG_WIDTH, LEMMA_RULES),
                "name_tag": nn.Linear(TAG_WIDTH, len(NAME_TAGS)),
                "aspect_tag": nn.Linear(WIDTH, len(ASPECT_TAGS)),
                "ctx": nn.Linear(WIDTH, CTX_WIDTH),
                # Stands in for the SVMs while training: three polarities for sentences, phrases, targets.
                "sentiment": nn.Linear(CTX_WIDTH, 9),
                "distance": nn.Embedding.from_pretrained(torch.zeros(2 * REACH + 1, 1), freeze=False),
            }
        )

    def arc_bias(self, length: int) -> Tensor:
        """By dependent and head. The root may stand anywhere, and no word heads itself."""
        places = torch.arange(length)
        offset = (places[None] - places[:, None]).clamp(-REACH, REACH)
        bias = 5 * self.heads["distance"](offset + REACH)[..., 0] * (places > 0)
        return bias.masked_fill((offset == 0) & (places > 0), -1e4)

    def forward(self, pieces: Tensor, shape: Tensor, valence: Tensor, bounds: Ints) -> Outputs:
        """The tensors are by word, and `bounds` cuts them into sentences."""
        counts = (pieces > 0).sum(-1, keepdim=True)
        words = self.pieces(pieces).sum(-2) / counts.clamp(min=1).sqrt()
        words = (
            words + functional.embedding(shape, self.shapes) + functional.embedding(valence, self.valences)
        )
        veil = self.veil(words, bounds)
        layout = lay_out(veiled_words(veil.detach().float().numpy(), shape.numpy(), bounds), bounds)
        read, place, part = (_rows(x, layout.bounds) for x in (layout.word + 3, layout.place, layout.part))
        own, voice = (_rows(x, bounds, True).long() for x in (layout.own, layout.voice))
        vectors = torch.vstack((torch.zeros(WIDTH), self.blank, self.opening, words))
        states = functional.embedding(read, vectors) + functional.embedding(place, self.positions)
        states = self.norm(states + functional.embedding(part, self.parts))
        states = functional.dropout(states, 0.1, self.training)
        unseen = (read == 0)[:, None] | ((part == 0)[..., None] & (part > 0)[:, None])
        for layer in self.layers[:SYNTAX_LAYERS]:
            states = layer(states, unseen)
        syntax, present = _pick(states, own), (own > 0) | (torch.arange(own.shape[1]) == 0)
        for layer in self.layers[SYNTAX_LAYERS:]:
            states = layer(states, unseen)
        head = self.heads
        arcs = head["arc_dependent"](syntax) @ head["arc_head"](syntax).transpose(1, 2) / ARC_WIDTH**0.5
        arcs = (arcs + self.arc_bias(arcs.shape[1])).masked_fill(~present[:, None], -1e4)
        # The likely head's vector, so that relations come out of the same pass as the arcs.
        governor = arcs.detach().softmax(-1) @ head["label_head"](syntax)
        relation = head["relation"](functional.gelu(head["label_dependent"](syntax) + governor))
        tags = functional.gelu(head["tags"](syntax))
        top = _pick(states, voice)
        aspect_tag, ctx = head["aspect_tag"](top), functional.gelu(head["ctx"](top))
        word_class, lemma, name_tag = (head[name](tags) for name in ("word_class", "lemma", "name_tag"))
        return Outputs(
            arcs, relation, word_class, lemma, name_tag, aspect_tag, ctx, _rows(veil, bounds, True)
        )


def from_weights(weights: dict[str, Tensor]) -> Network:
    """A network of whatever size the weights were pruned to."""
    widths = ([len(weights[f"layers.{n}.{part}.bias"]) for part in ("query", "up")] for n in range(LAYERS))
    network = Network([(attention // HEAD_WIDTH, inner) for attention, inner in widths])
    network.load_state_dict(weights)
    return network


def parts_of(layer: nn.Module) -> dict[str, nn.Module]:
    """A BERT or RoBERTa layer's parts, by their names in `Layer`."""
    attention = layer.attention
    return {
        "query": attention.self.query, "key": attention.self.key, "value": attention.self.value,
        "mix": attention.output.dense, "mix_norm": attention.output.LayerNorm,
        "up": layer.intermediate.dense, "down": layer.output.dense, "down_norm": layer.output.LayerNorm,
    }  # fmt: skip


def pretrained() -> Network:
    from transformers import AutoModel

    base = AutoModel.from_pretrained(BASE)
    network = Network([(base.config.num_attention_heads, base.config.intermediate_size)] * LAYERS)
    embeddings = base.embeddings
    with torch.no_grad():
        network.pieces.weight[1:] = embeddings.word_embeddings.weight[1:]
        network.opening[:] = embeddings.word_embeddings.weight[_CLS]
        network.blank[:] = embeddings.word_embeddings.weight[_SMITH]
        network.positions[:] = (
            embeddings.position_embeddings.weight[: MAX_WORDS + 1]
            + embeddings.token_type_embeddings.weight[0]
        )
    network.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for ours, theirs in zip(network.layers, base.encoder.layer, strict=True):
        for name, source in parts_of(theirs).items():
            getattr(ours, name).load_state_dict(source.state_dict())
    return network
