"""Moonshine and Whisper, on onnxruntime."""
