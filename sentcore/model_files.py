"""A model as bytes by file name: what the driver reads once, and broadcasts.

A model's folder holds its SVMs and `model.json`. Any other file it lacks, such as the encoder or
the lexicon, comes from `models/shared`.
"""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from sentcore import storage
from sentcore.errors import UsageError
from sentcore.lexicon import USER_FILE
from sentcore.options import MODELS, Options

SHIPPED = Path(__file__).parent / "models"
FORMAT_VERSION = 3
# The `papers` model lends these to any model that is asked for the flat composer or the SVM scorer.
FLAT, COMMITTEE = "flat.npz", "committee.npz"


def gather(options: Options) -> dict[str, bytes]:
    own = _read_folder(str(SHIPPED / options.model) if options.model in MODELS else options.model)
    if "model.json" not in own:
        raise UsageError(
            f"no model at {options.model!r}; give {', '.join(MODELS)} or a folder that `sentcore train` wrote"
        )
    version = settings(own).get("format_version")
    if version != FORMAT_VERSION:
        raise UsageError(f"{options.model} has model format {version}; this release reads {FORMAT_VERSION}")
    files = _read_folder(str(SHIPPED / "shared")) | own
    for name, needed in ((FLAT, options.composer == "flat"), (COMMITTEE, "svm" in (options.scorer or ""))):
        if needed and name not in files:
            files[name] = storage.read_bytes(SHIPPED / "papers" / name)
    if options.lexicon is not None:
        files[USER_FILE] = storage.read_bytes(options.lexicon)
    return files


def _read_folder(uri: str) -> dict[str, bytes]:
    from pyarrow import fs

    filesystem, path = storage.locate(uri)
    try:
        found = filesystem.get_file_info(fs.FileSelector(path, allow_not_found=True))
    except OSError as error:
        raise UsageError(f"cannot read the model folder {uri}: {error}") from None
    names = sorted(info.base_name for info in found if info.is_file and not info.base_name.startswith("."))
    return {name: storage.read_bytes(f"{uri.rstrip('/')}/{name}") for name in names}


def check_free(uri: str) -> None:
    from pyarrow import fs

    filesystem, path = storage.locate(uri)
    if filesystem.get_file_info(path).is_file or filesystem.get_file_info(fs.FileSelector(path, True)):
        raise UsageError(f"{uri} already holds something; give a new or empty folder")


def write(uri: str, files: dict[str, bytes]) -> None:
    """`model.json` goes last, so that half a model never loads."""
    filesystem, path = storage.locate(uri)
    try:
        if not storage.is_s3(uri):
            filesystem.create_dir(path)
        for name in sorted(files, key="model.json".__eq__):
            with filesystem.open_output_stream(f"{path}/{name}", compression=None) as stream:
                stream.write(files[name])
    except OSError as error:
        raise UsageError(f"cannot write the model to {uri}: {error}") from None


def fingerprints(files: dict[str, bytes]) -> tuple[str, str]:
    """Of the model, and of the lexicon with the user's terms."""
    model, lexicon = hashlib.sha256(), hashlib.sha256()
    for name in sorted(files):
        (lexicon if "lexicon" in name else model).update(name.encode() + hashlib.sha256(files[name]).digest())
    return model.hexdigest()[:16], lexicon.hexdigest()[:16]


def settings(files: dict[str, bytes]) -> dict[str, Any]:
    try:
        return dict(json.loads(files["model.json"]))
    except (ValueError, TypeError) as error:
        raise UsageError(f"the model's model.json is damaged: {error}") from None


def packed(named: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **named)
    return buffer.getvalue()


def arrays(files: dict[str, bytes], name: str) -> dict[str, Any]:
    if name not in files:
        raise UsageError(f"the model has no {name}")
    return dict(np.load(io.BytesIO(files[name])))
