"""A tiny English pipeline from Stanza's own trainers, laid out as `fetch-stanza` leaves the real one.

Run as a program, with a CoNLL-U file to learn from and the folder to fill.
"""

import json
import sys
from pathlib import Path

from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
from stanza.utils.datasets import prepare_tokenizer_data
from stanza.utils.datasets.contract_mwt import contract_mwt

PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse")


def train(treebank, folder):
    text, labels, expansions, contracted, output = (
        folder / name for name in ("text.txt", "labels", "mwt.json", "contracted.conllu", "output.conllu")
    )
    lines = treebank.read_text("utf-8").splitlines()
    sentences = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    text.write_text("\n\n".join(" ".join(sentences[i : i + 3]) for i in range(0, len(sentences), 3)), "utf-8")
    prepare_tokenizer_data.main([*map(str, (text, treebank, "-o", labels, "-m", expansions))])
    contract_mwt(treebank, contracted)

    def run(trainer, processor, options, **files):
        (folder / "en" / processor).mkdir(parents=True)
        named = files | {
            "save_dir": folder / "en" / processor,
            "save_name": "tiny.pt",
            "shorthand": "en_tiny",
        }
        trainer.main([*options.split(), *(f"--{name}={value}" for name, value in named.items())])

    run(
        tokenizer, "tokenize",
        "--lang en --hidden_dim 32 --lr0 0.01 --steps 200 --eval_steps 200 --batch_size 16 --max_seqlen 100",
        txt_file=text, label_file=labels, dev_txt_file=text, dev_label_file=labels, dev_conll_gold=treebank,
        mwt_json_file=expansions, conll_file=output,
    )  # fmt: skip
    files = {"train_file": treebank, "eval_file": treebank, "output_file": output}
    run(
        mwt_expander,
        "mwt",
        "--lang en --dict_only",
        **files | {"eval_file": contracted, "gold_file": treebank},
    )
    run(lemmatizer, "lemma", "--dict_only", **files)
    small = (
        "--lang en --no_pretrain --no_char --num_layers 1 --hidden_dim 32 --deep_biaff_hidden_dim 32 "
        "--lr 0.01 --max_steps 100 --eval_interval 100 --word_cutoff 1 --dropout 0.1 --word_dropout 0.1"
    )
    run(tagger, "pos", f"{small} --composite_deep_biaff_hidden_dim 8 --batch_size 16", **files)
    run(parser, "depparse", f"{small} --batch_size 300 --no_checkpoint", **files)
    english = {processor: {"tiny": {}} for processor in PROCESSORS}
    english["packages"] = {"default_fast": dict.fromkeys(PROCESSORS, "tiny")}
    (folder / "resources.json").write_text(json.dumps({"en": english}))


if __name__ == "__main__":
    train(*map(Path, sys.argv[1:]))
