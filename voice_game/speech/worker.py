"""The voice's own process. Speech engines hang, crash, print and demand the main thread, so they live here.

It reads one JSON request a line, and answers each with one: {"result": …} or {"error": "…"}.
It imports as little as it can, and ends when its input does, even while the engine is stuck.
"""

import base64
import io
import json
import os
import queue
import shutil
import sys
import threading
import wave
from pathlib import Path
from typing import Any, TextIO

# pyttsx3 starts at 200, which is hurried for a noisy room.
WORDS_A_MINUTE = 180
# Taken for good when the process ends, so that the folder is not made again after its removal.
_MAKING_FOLDER = threading.Lock()


class SystemEngine:
    """The system's voices: espeak-ng, Apple's or SAPI's."""

    def __init__(self, folder: Path) -> None:
        import pyttsx3

        self._folder = folder
        self._engine = pyttsx3.init()
        if sys.platform == "win32":
            self._engine.startLoop(False)

    def voices(self) -> list[dict[str, Any]]:
        return [
            {"id": str(voice.id), "name": str(voice.name), "languages": [str(code) for code in voice.languages or ()]}
            for voice in self._engine.getProperty("voices")
        ]

    def choose(self, voice: str, rate: float) -> None:
        self._engine.proxy.setBusy(False)
        self._engine.setProperty("voice", voice)
        self._engine.setProperty("rate", round(WORDS_A_MINUTE * rate))

    def say(self, text: str) -> str:
        with _MAKING_FOLDER:
            self._folder.mkdir(mode=0o700)
        try:
            file = self._folder / ("speech.aiff" if sys.platform == "darwin" else "speech.wav")
            # Apple's driver finishes the file only if the request waits for its loop; espeak's, only if it does not.
            self._engine.proxy.setBusy(sys.platform == "darwin")
            self._engine.save_to_file(text, str(file))
            if sys.platform == "win32":
                # SAPI has written the file already, and its loop would wait for ever. This only drains COM's events.
                self._engine.iterate()
            else:
                self._engine.runAndWait()
            return base64.b64encode(file.read_bytes()).decode()
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)


class PiperEngine:
    def choose(self, voice: str, rate: float) -> None:
        import onnxruntime
        import piper

        # One thread leaves the other cores to the recogniser; without the arena, a long sentence's memory is returned.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        config = piper.PiperConfig.from_dict(json.loads(Path(f"{voice}.json").read_bytes()))
        session = onnxruntime.InferenceSession(voice, options, providers=["CPUExecutionProvider"])
        self._voice = piper.PiperVoice(session, config)
        self._manner = piper.SynthesisConfig(length_scale=config.length_scale / rate)

    def say(self, text: str) -> str:
        content = io.BytesIO()
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, self._voice.config.sample_rate, 0, "NONE", ""))
            self._voice.synthesize_wav(text, file, self._manner, set_wav_format=False)
        return base64.b64encode(content.getvalue()).decode()


def _listen(source: TextIO, requests: "queue.SimpleQueue[str]", folder: Path) -> None:
    for line in source:
        requests.put(line)
    _MAKING_FOLDER.acquire()
    # The engine may write its file in the middle of the first try.
    for _ in range(2):
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main(kind: str, folder: Path) -> None:
    # The pipes move aside: engines print, and on Windows a thread that reads descriptor 0 blocks the loading of DLLs.
    source, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, requests, folder), daemon=True).start()
    engine: SystemEngine | PiperEngine | None = None
    while True:
        action, *arguments = json.loads(requests.get())
        try:
            engine = engine or (PiperEngine() if kind == "piper" else SystemEngine(folder))
            answer = {"result": getattr(engine, action)(*arguments)}
        except Exception as error:
            answer = {"error": str(error) or type(error).__name__}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
