"""From a trained network to the `contextual` model: export it, then fit the SVMs on held text."""

import random
from pathlib import Path

import numpy as np
import torch

from sentcore import model_files
from sentcore.analyzer import Analyzer
from sentcore.composition.sequence import POL_FEATURES, SequenceWeights
from sentcore.corpora import catalog
from sentcore.entities.contextual import MentionWeights
from sentcore.lexicon import Lexicon
from sentcore.options import Options
from sentcore.training import first_stage, lessons, svms
from sentcore.training.export import export
from sentcore.training.fitting import base_tokenizer
from sentcore.training.graph import array
from sentcore.training.network import Network, from_weights

COST = 0.0003  # by cross-validation on the held sets
CALIBRATION_SENTENCES = 30  # of each set


def shipped_lexicon() -> Lexicon:
    return Lexicon.from_files({p.name: p.read_bytes() for p in (model_files.SHIPPED / "shared").iterdir()})


def starting_weights(network: Network) -> tuple[SequenceWeights, MentionWeights]:
    """The SVMs that decide just as the encoder's training heads do."""
    head = network.heads["sentiment"]
    sentence, phrase, target = np.split(array(head.weight).T.copy(), 3, axis=1)
    bias = array(head.bias).reshape(3, 3)
    pol = np.zeros((POL_FEATURES, 3), np.float32)
    return (
        SequenceWeights(pol, phrase, bias[lessons.PHRASE], pol, sentence, bias[lessons.SENTENCE]),
        MentionWeights(target, np.zeros((3, 3), np.float32), bias[lessons.TARGET]),
    )


def export_network(data: Path, checkpoint: Path, encoder_folder: Path, svm_folder: Path) -> None:
    network, rng = from_weights(torch.load(checkpoint)), random.Random(0)
    pools = [catalog.load(data, name, "train") for name in first_stage.SENTIMENT_SHARES]
    sample = [x for pool in pools for x in lessons.from_examples(rng.sample(pool, CALIBRATION_SENTENCES))]
    encoder_folder.mkdir(parents=True, exist_ok=True)
    rules, valence = first_stage.lemma_rules(data), shipped_lexicon().valence
    export(network, rules, sample, base_tokenizer(), valence, encoder_folder)
    model_files.write(str(svm_folder), svms.as_files(*starting_weights(network)))


def fit_svms(data: Path, folder: Path) -> None:
    """Refits the SVMs that `export_network` left in `folder`."""
    options = Options(str(folder))
    files = model_files.gather(options)
    model_files.write(
        str(folder), svms.fit(files, svms.held_sample(data, Analyzer(files, options)), COST).files
    )
