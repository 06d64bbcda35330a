"""Builds the parser, composer and scorer that the options name. Each is imported only when it is chosen."""

from typing import Any

from sentcore.composition import Composer
from sentcore.encoder.runtime import Encoder
from sentcore.entities import Scorer
from sentcore.errors import UsageError
from sentcore.model_files import COMMITTEE, FLAT, arrays, settings
from sentcore.options import Options
from sentcore.parsing import Parser


def parser(encoder: Encoder, options: Options) -> Parser:
    if options.parser == "stanza":
        from sentcore.parsing.stanza_parser import StanzaParser

        return StanzaParser(encoder)
    if options.parser == "conllu":
        from sentcore.parsing.conllu import ConlluParser

        return ConlluParser(encoder)
    from sentcore.parsing.embedded import EmbeddedParser

    return EmbeddedParser(encoder)


def composer(files: dict[str, bytes], options: Options) -> Composer:
    if options.composer == "grammar":
        from sentcore.composition.grammar import GrammarComposer

        return GrammarComposer()
    if options.composer == "flat":
        from sentcore.composition.flat import FlatComposer, FlatModel

        return FlatComposer(FlatModel.from_arrays(arrays(files, FLAT)))
    if settings(files).get("kind") == "papers":
        from sentcore.composition.lexical import LexicalComposer, LexicalWeights

        if "steps.npz" not in files:
            raise UsageError(f"{options.model} holds a flat model only; add --composer flat")
        return LexicalComposer(LexicalWeights(**arrays(files, "steps.npz")))
    from sentcore.composition.sequence import SequenceComposer, SequenceWeights

    return SequenceComposer(SequenceWeights(**arrays(files, "steps.npz")))


def scorer(files: dict[str, bytes], options: Options) -> Scorer:
    own = settings(files).get("scorer", "contextual")
    name = options.scorer or own
    if name == "contextual":
        from sentcore.entities.contextual import ContextualScorer, MentionWeights

        if own != name:
            raise UsageError(
                f"--scorer contextual reads ctx, which the model {options.model} does without; "
                "choose compos, dist, svm or dist+svm"
            )
        return ContextualScorer(MentionWeights(**arrays(files, "mentions.npz")))
    from sentcore.entities.committee import Committee
    from sentcore.entities.cumulative import CumulativeScorer, compos
    from sentcore.entities.distance import Distance

    measures: dict[str, Any] = {"compos": compos, "dist": Distance()}
    if "svm" in name:
        measures["svm"] = Committee(**arrays(files, COMMITTEE))
    return CumulativeScorer({part: measures[part] for part in name.split("+")})
