"""Moonshine or Whisper in the form that is run: rebuilt once from the download, and loaded from the store."""

import io
import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from voice_game.audio.samples import Samples
from voice_game.recognition.onnx import free_memory, whisper_window
from voice_game.storage import models
from voice_game.storage.files import write_whole

# The modules beside this one whose code decides what is built. A change to any of them rebuilds the models.
BUILT_BY = ("rebuilt_model", "encoder_decoder", "quantised_layers", "downloaded_weights", "whisper_window")


class RebuiltModel:
    def __init__(self, folder: Path) -> None:
        config = _config(folder)
        self.encoder, self.decoder = _session(folder / "encoder.onnx"), _session(folder / "decoder.onnx")
        with np.load(folder / "silence.npz") as silence:
            # Empty for Moonshine.
            self.silence: dict[str, Samples] = dict(silence)
        self._embedding, self._row = folder / "embedding", 2 * (config.get("d_model") or config["hidden_size"])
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


def prepare(name: str, setting: str, afresh: bool = False) -> Path:
    """The folder of the rebuilt model. The first time takes some seconds."""
    code = b"".join(Path(__file__).with_stem(module).read_bytes() for module in BUILT_BY)
    return models.rebuilt(name, setting, code, _build, afresh)


def _build(source: Path, target: Path) -> None:
    from voice_game.recognition.onnx.encoder_decoder import rebuild

    for name in ("config.json", "tokenizer.json"):
        write_whole(target / name, (source / name).read_bytes())
    for name, content in rebuild(source):
        write_whole(target / name, content)
        free_memory.give_back()
    config, stored = _config(source), io.BytesIO()
    silence: dict[str, Any] = {}
    if config["model_type"] == "whisper":
        shape = config["encoder_attention_heads"], config["d_model"]
        silence = whisper_window.standing_silence(_session(target / "priming.onnx"), *shape)
    np.savez(stored, **silence)
    write_whole(target / "silence.npz", stored.getvalue())
    free_memory.give_back()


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
