#!/bin/sh
# Puts conda-forge's build of spaCy's en_core_web_sm in the folder given.
set -eu
installer=$(command -v micromamba || command -v conda) || {
    echo "The benchmark fetches spaCy's model with micromamba or conda; or set PEER_MODEL to your copy's folder." >&2
    exit 1
}
mkdir -p "$1.env"
packages=$(cd "$1.env" && pwd)/packages
"$installer" create --quiet --yes --prefix "$packages" --override-channels --channel conda-forge \
    --no-deps spacy-model-en_core_web_sm=3.8.0
ln -sfn "$(find "$packages" -type d -name en_core_web_sm-3.8.0)" "$1"
