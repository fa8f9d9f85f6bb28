"""Vosk, for other languages and for computers without onnxruntime."""
