"""Compiling the clue judge's tables from public dictionaries. docs/judge.md gives the command."""

import voice_game  # noqa: F401 (turns onnxruntime's telemetry off before vectors.py imports it)
