"""A downloaded model in the form that is run: made once, and kept beside the download where that can be written."""

import contextlib
import io
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from voice_game import paths
from voice_game.audio import Samples
from voice_game.files import write_whole
from voice_game.hearing import memory, window

# Raise it when graphs.py or window.py changes what it makes.
BUILD = "rebuilt-3"
# Written last, so it marks a finished build.
_SILENCE = "silence.npz"


class Rebuilt:
    def __init__(self, folder: Path, afresh: bool) -> None:
        config, place = _config(folder), prepare(folder, afresh)
        self.encoder, self.decoder = _session(place / "encoder.onnx"), _session(place / "decoder.onnx")
        with np.load(place / _SILENCE) as silence:
            # Empty for Moonshine.
            self.silence: dict[str, Samples] = dict(silence)
        self._embedding, self._row = place / "embedding", 2 * (config.get("d_model") or config["hidden_size"])
        if self._embedding.stat().st_size != self._row * config["vocab_size"]:
            raise ValueError("its embedding is cut short")

    def embedded(self, tokens: Sequence[int]) -> NDArray[np.float16]:
        """Read from disk: the table is large, and little of it is ever wanted."""
        rows = []
        with self._embedding.open("rb") as file:
            for token in tokens:
                file.seek(token * self._row)
                rows.append(np.frombuffer(file.read(self._row), np.float16))
        return np.array(rows)


def prepare(folder: Path, afresh: bool = False) -> Path:
    """The folder of the rebuilt model. The first time takes some seconds."""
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

    for earlier in set(folder.glob("rebuilt-*")) - {place}:
        shutil.rmtree(earlier, ignore_errors=True)
    for name, content in rebuild(folder):
        write_whole(place / name, content)
        memory.give_back()
    config, stored = _config(folder), io.BytesIO()
    silence: dict[str, Any] = {}
    if config["model_type"] == "whisper":
        shape = config["encoder_attention_heads"], config["d_model"]
        silence = window.standing_silence(_session(place / "priming.onnx"), *shape)
    np.savez(stored, **silence)
    write_whole(place / _SILENCE, stored.getvalue())
    memory.give_back()
    return place


def _config(folder: Path) -> Any:
    return json.loads((folder / "config.json").read_text(encoding="utf-8"))


@cache
def _share_pool() -> None:
    kinds = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", *kinds), onnxruntime.OrtArenaCfg({}))


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("VOICE_GAME_THREADS", min(2, os.cpu_count() or 1)))
    # Spinning threads would take the cores from the sound card and the voice.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # One pool of working memory serves every model, and the weights stay out of it.
    _share_pool()
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
