import numpy as np
import pytest

from sentcore.encoder.runtime import open_session

torch = pytest.importorskip("torch", reason="needs the training extra")

from transformers import RobertaConfig, RobertaModel  # noqa: E402

from sentcore.training.graph import Graph, observe  # noqa: E402
from sentcore.training.network import parts_of  # noqa: E402


def test_a_teachers_layer_in_int8_computes_what_transformers_does():
    torch.manual_seed(0)
    config = RobertaConfig(
        vocab_size=50, hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=48,
        initializer_range=0.2,
    )  # fmt: skip
    body, pieces = RobertaModel(config, add_pooling_layer=False).eval(), torch.randint(3, 50, (1, 40))
    graph, shape = Graph(), [1, 40, 32]
    states = graph.layer("x", parts_of(body.encoder.layer[0]), observe(body, [[pieces]]), 16, relu=False)
    with torch.no_grad():
        before, after = body(pieces, output_hidden_states=True).hidden_states
    [found] = open_session(graph.serialize({"x": shape}, {states: shape})).run(None, {"x": before.numpy()})
    np.testing.assert_allclose(found, after, atol=0.12)
