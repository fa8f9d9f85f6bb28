"""A downloaded model in the form that is run: made once, and kept beside the download where that can be written."""

import contextlib
import io
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from voice_game import paths
from voice_game.audio import Samples
from voice_game.files import write_whole
from voice_game.hearing import memory, window

# Raise it when graphs.py or window.py changes what it makes.
BUILD = "rebuilt-3"
# Written last, so it marks a finished build.
_SILENCE = "silence.npz"


class Rebuilt(NamedTuple):
    encoder: onnxruntime.InferenceSession
    decoder: onnxruntime.InferenceSession
    # Empty for Moonshine.
    silence: dict[str, Samples]


def load(folder: Path, afresh: bool) -> Rebuilt:
    place = _place(folder, afresh)
    with np.load(place / _SILENCE) as silence:
        return Rebuilt(_session(place / "encoder.onnx"), _session(place / "decoder.onnx"), dict(silence))


def _place(folder: Path, afresh: bool) -> Path:
    places = [folder / BUILD, paths.cache_folder() / f"{BUILD}-{folder.name}"]
    for place in places:
        if not afresh and os.path.exists(place / _SILENCE):  # noqa: PTH110 (never raises)
            return place
    for place in places:
        with contextlib.suppress(OSError):
            return _build(folder, place)
    return _build(folder, Path(tempfile.mkdtemp(prefix=paths.APP)))


def _build(folder: Path, place: Path) -> Path:
    from voice_game.hearing.graphs import rebuild

    for name, content in rebuild(folder):
        write_whole(place / name, content)
        memory.give_back()
    config, silence, stored = json.loads((folder / "config.json").read_text(encoding="utf-8")), {}, io.BytesIO()
    if config["model_type"] == "whisper":
        shape = config["encoder_attention_heads"], config["d_model"]
        silence = window.standing_silence(_session(place / "encoder.onnx"), *shape)
    np.savez(stored, allow_pickle=False, **silence)
    write_whole(place / _SILENCE, stored.getvalue())
    memory.give_back()
    return place


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("VOICE_GAME_THREADS", min(2, os.cpu_count() or 1)))
    # Spinning threads would take the cores from the sound card and the voice.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
