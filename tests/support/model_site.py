"""A local server that plays Hugging Face and Vosk's site, with two tiny models."""

import hashlib
import io
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voice_game.language.pack import bundled
from voice_game.storage import models, paths, settings
from voice_game.storage.models import copies, download, pinned
from voice_game.storage.models.pinned import Model, Pin

DEFAULTS, ENGLISH = settings.defaults(), bundled()["en"]
REVISION = "a" * 40
SNAPSHOT = f"models--us--tiny/snapshots/{REVISION}"
HUB, VOSK = "tiny-base", "vosk-model-small-en-us-0.15"
FILES = {
    HUB: {"config.json": b"{}", "onnx/encoder.onnx": b"weights" * 999},
    VOSK: {"am/final.mdl": b"sounds" * 999, "conf/mfcc.conf": b"--x", "graph/HCLr.fst": b"graph"},
}
WEIGHTS = {HUB: "onnx/encoder.onnx", VOSK: "am/final.mdl"}
either = pytest.mark.parametrize("name", [HUB, VOSK])


def pin(content):
    return Pin(len(content), hashlib.sha256(content).hexdigest())


def write(folder, name):
    for file, content in FILES[name].items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder


def whole(folder, name):
    return all((folder / file).read_bytes() == content for file, content in FILES[name].items())


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.command, self.path))
        content = self.server.files.get(self.path)
        if content is None or self.server.fault == "missing":
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.ranges else 0
        etag, content = pin(content).sha256, content[start:]
        if self.server.fault == "outage" and start:
            return self.send_error(503)
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", etag)
        self.send_header("X-Repo-Commit", REVISION)
        self.end_headers()
        half = content[: max(100, len(content) // 2)]
        return {"cut": half, "outage": half, "wrong": content[::-1]}.get(self.server.fault, content)

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.asked, self.fault = f"http://127.0.0.1:{self.server_port}", [], None
        self.ranges, self.starts = False, []
        self.files = {f"/us/tiny/resolve/{REVISION}/{file}": content for file, content in FILES[HUB].items()}
        pins = {file: pin(content) for file, content in FILES[HUB].items()}
        self.models = {HUB: Model(HUB, "moonshine", "MIT", pins, "us/tiny", REVISION)}
        self.offer({f"{VOSK}/{file}": content for file, content in FILES[VOSK].items()})

    def offer(self, members):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for member, content in members.items():
                zipped.writestr(member, content)
        self.files["/model.zip"] = archive.getvalue()
        self.models[VOSK] = Model(VOSK, url=f"{self.url}/model.zip", pins={"model.zip": pin(archive.getvalue())})

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def site(tmp_path, monkeypatch):
    server = Site()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for variable in ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(variable, raising=False)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "chez moi é"))
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(paths, "cache_folder", lambda: tmp_path / "chez moi é" / "cache")
    monkeypatch.setattr(paths, "BUNDLED", tmp_path / "checkout")
    for module in (pinned, copies):
        monkeypatch.setattr(module, "pinned", lambda: dict(server.models))
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    yield server
    server.stop()


def run(action, *names, settings=DEFAULTS):
    models.run(action, names, settings)


def copy(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("*rebuilt*"))


def rebuilt(code=b"code", build=copy, afresh=False):
    return models.rebuilt(HUB, "", code, build, afresh)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
