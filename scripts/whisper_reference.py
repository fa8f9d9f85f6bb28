"""Write what the published Whisper models make of a synthetic clip: python -m scripts.whisper_reference

The tests hold the rebuilt models to it. Run it again when a pin changes; it needs `pip install torch transformers`.
Of the game's code it uses only the download, so the spectrum, the tokens and the network are all transformers' own.
"""

import json
from pathlib import Path

import soundfile
import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration, WhisperTokenizerFast

from voice_game.storage import models
from voice_game.storage.models.pinned import pinned

FOLDER = Path(__file__).parent.parent / "tests/recognition/onnx/whisper_reference"
# Language, earlier talk, and text. The clip is flite's rms voice saying "touch the piano".
CASES = [
    ("en", "", "Touch the piano."),
    ("en", "", "Much for a banana, two."),
    ("en", "whale, piano, ocean", "touch the piano"),
    ("fr", "", "Touche le piano."),
]
LIKELIEST = 5


def reference(folder):
    audio, rate = soundfile.read(FOLDER / "touch the piano.flac", dtype="float32")
    features = WhisperFeatureExtractor()(audio, sampling_rate=rate, return_tensors="pt").input_features
    model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    tokenizer = WhisperTokenizerFast.from_pretrained(folder)
    sound = model.model.encoder(features)
    for language, context, text in CASES:
        earlier = f"<|startofprev|> {context}" if context else ""
        start = f"{earlier}<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        prompt, tokens = (tokenizer.encode(part, add_special_tokens=False) for part in (start, f" {text}"))
        logits = model(encoder_outputs=sound, decoder_input_ids=torch.tensor([prompt + tokens])).logits
        steps = logits[0, len(prompt) - 1 :].log_softmax(-1)
        # At each step, the log-probabilities of the likeliest tokens and of the text's own.
        scores = [
            {token: round(step[token].item(), 3) for token in [*step.topk(LIKELIEST).indices.tolist(), own]}
            for step, own in zip(steps, [*tokens, tokenizer.convert_tokens_to_ids("<|endoftext|>")], strict=True)
        ]
        yield {"language": language, "context": context, "text": text, "tokens": tokens, "scores": scores}


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    for name, model in pinned().items():
        if model.engine == "whisper":
            cases = [{"revision": model.revision, **case} for case in reference(models.mend(name, ""))]
            (FOLDER / f"{name}.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases), encoding="utf-8")
