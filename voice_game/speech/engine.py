"""Starting the voice's process, and asking it things within a time limit."""

import json
import queue
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal

# A first start on Windows generates COM bindings, and Piper loads a model.
START_SECONDS = 15.0


class EngineError(Exception):
    """The voice's process failed, hung or died."""


class Engine:
    """One run of worker.py."""

    def __init__(self, kind: Literal["system", "piper"]) -> None:
        try:
            # It exists only while a sentence is being made. Whichever process outlives the other removes it.
            self._folder = Path(tempfile.gettempdir(), f"voice-game-{secrets.token_hex(8)}")
            # Not multiprocessing, whose spawn would import the whole program again and share its terminal.
            # In a session of its own (on Windows, without a console) it never sees Ctrl-C.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-X", "utf8", Path(__file__).with_name("worker.py"), kind, self._folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise EngineError(str(error)) from None
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Windows cannot wait on a pipe with a time limit, so a thread does the reading.
        threading.Thread(target=self._read, args=(self._process.stdout,), name="voice answers", daemon=True).start()

    def ask(self, *request: object, seconds: float = START_SECONDS) -> Any:
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            answer = json.loads(self._answers.get(timeout=seconds))
        except queue.Empty:
            raise EngineError(f"no answer in {seconds:.0f} seconds") from None
        except (OSError, ValueError):
            raise EngineError("its process ended") from None
        if "error" in answer:
            raise EngineError(answer["error"])
        return answer["result"]

    def close(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                self._answers.put(line)
        self._answers.put(b"")
