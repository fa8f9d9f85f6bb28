"""The downloader, against a local server that plays Hugging Face and Vosk's site."""

import hashlib
import io
import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voice_game import models, paths, settings
from voice_game.errors import UserError
from voice_game.hearing.rebuilt import BUILD
from voice_game.language.pack import bundled
from voice_game.models import fetching, piper, shelf
from voice_game.models.hub import HubModel
from voice_game.models.pins import Pin
from voice_game.models.zipped import VoskModel
from voice_game.sound import catalogue

DEFAULTS, ENGLISH = settings.defaults(), bundled()["en"]
REVISION = "a" * 40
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
        self.models = {HUB: HubModel(HUB, "moonshine", "MIT", "us/tiny", REVISION, pins)}
        self.offer({f"{VOSK}/{file}": content for file, content in FILES[VOSK].items()})

    def offer(self, members):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for member, content in members.items():
                zipped.writestr(member, content)
        self.files["/model.zip"] = archive.getvalue()
        self.models[VOSK] = VoskModel(VOSK, source=f"{self.url}/model.zip", pin=pin(archive.getvalue()))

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
    monkeypatch.setattr(shelf, "pinned", lambda: dict(server.models))
    monkeypatch.setattr(fetching, "PAUSE_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    yield server
    server.stop()


def run(action, *names, settings=DEFAULTS):
    models.run(action, names, settings)


def test_every_language_has_its_models_pinned():
    pinned = shelf.pinned()
    for pack in bundled().values():
        assert pack.about["vosk_model"] in pinned
        assert set(pack.about["engines"]) <= {model.engine for model in pinned.values()}


@either
def test_a_model_is_downloaded_once_and_says_so_on_standard_error(site, name, capsys):
    assert models.present(name, "") is None
    folder = models.folder(name, "")
    assert whole(folder, name)
    output = capsys.readouterr()
    assert (output.out, f"Downloading {name}" in output.err) == ("", True)
    site.asked.clear()
    assert models.folder(name, "") == models.verify(name, "") == folder
    assert site.asked == []


def test_finding_a_model_imports_no_network_library(tmp_path):
    write(tmp_path / "mine", VOSK)
    script = "import sys; from voice_game import models; models.present('moonshine-base', '');"
    script += "models.folder('mine', sys.argv[1]); print({'huggingface_hub', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "set()"


def test_the_usual_cache_is_searched_but_not_emptied_when_another_is_chosen(site, tmp_path, monkeypatch):
    folder = models.folder(HUB, "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "elsewhere"))
    run("remove", HUB)
    assert models.present(HUB, "") == folder


@either
@pytest.mark.parametrize(
    ("place", "extra"), [("own", "own"), ("own/{}", "own"), ("models/{}", ""), ("checkout/models/{}", "")]
)
def test_a_copy_that_the_user_brought_is_used(site, tmp_path, name, place, extra):
    folder = write(tmp_path / place.format(name), name)
    assert models.folder(name, extra) == folder
    assert site.asked == []


def test_one_languages_vosk_model_is_not_taken_for_anothers(site, tmp_path):
    assert models.present("vosk-model-small-de", str(write(tmp_path / VOSK, VOSK))) is None


@pytest.mark.parametrize("place", ["vosk-breton", "vosk-breton/vosk-breton"])
def test_any_vosk_folder_is_found_listed_and_never_removed(site, tmp_path, place, capsys):
    folder = write(tmp_path / "models" / place, VOSK)
    run("list")
    assert str(folder) in capsys.readouterr().out
    run("remove", "vosk-breton")
    assert models.folder("vosk-breton", "") == folder


@either
@pytest.mark.parametrize("fault", ["missing", "cut", "wrong"])
def test_a_failed_download_leaves_no_model_and_the_next_one_works(site, name, fault):
    site.fault = fault
    with pytest.raises(UserError, match=f"Cannot download {name}.*start again"):
        models.folder(name, "")
    assert models.present(name, "") is None
    assert not [path for path in paths.cache_folder().glob("models/*") if path.is_dir()]
    site.fault = None
    assert whole(models.folder(name, ""), name)


@either
def test_a_connection_that_keeps_breaking_still_brings_the_model(site, name):
    site.ranges, site.fault = True, "cut"
    assert whole(models.folder(name, ""), name)


def interrupt(site, name):
    site.ranges, site.fault = True, "outage"
    with pytest.raises(UserError, match="what has arrived is kept"):
        models.folder(name, "")
    site.fault = None
    site.starts.clear()


@either
def test_an_interrupted_download_is_called_so_and_goes_on_where_it_stopped(site, name, capsys):
    interrupt(site, name)
    assert models.progress([name], "") == pytest.approx(0.5, abs=0.01)
    with pytest.raises(UserError, match=f"^The download of {name} is unfinished, at 50%"):
        models.verify(name, "")
    run("list", name)
    assert whole(models.folder(name, ""), name)
    assert (len(site.starts), min(site.starts) > 0, models.progress([name], "")) == (1, True, 1)
    output = capsys.readouterr()
    assert "50% downloaded" in output.out
    assert "100%" in output.err
    assert "damaged" not in output.err


@either
def test_a_kept_part_that_has_gone_bad_is_fetched_again(site, tmp_path, name):
    interrupt(site, name)
    (part,) = tmp_path.rglob("*.part")
    part.write_bytes(bytes(part.stat().st_size))
    assert whole(models.folder(name, ""), name)


@either
def test_an_unfinished_download_can_be_removed(site, tmp_path, name):
    interrupt(site, name)
    run("remove", name)
    assert not list(tmp_path.rglob("*.part"))


def test_a_piper_voice_is_checked_against_the_sum_of_its_revision(site, tmp_path, monkeypatch):
    name = "piper:en_US-john-medium"
    monkeypatch.setattr(catalogue, "has_piper", lambda: True)
    monkeypatch.setattr(piper, "REVISION", REVISION)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    model = f"/rhasspy/piper-voices/resolve/{REVISION}/en/en_US/john/medium/en_US-john-medium.onnx"
    site.files |= {model: b"voice" * 99, f"{model}.json": b"1"}
    site.fault = "wrong"
    with pytest.raises(UserError, match="Cannot download the voice"):
        catalogue.piper_model(ENGLISH, name)
    assert catalogue.piper_model_on_disk(name) is None
    site.fault = None
    assert catalogue.piper_model(ENGLISH, name).read_bytes() == site.files[model]
    assert catalogue.piper_model_on_disk(name)


@either
def test_no_network_gives_a_cure(site, name):
    site.stop()
    with pytest.raises(UserError, match=r"Check the internet connection.*by hand"):
        models.folder(name, "")


def test_what_a_killed_download_left_is_cleared(site):
    draft = write(paths.cache_folder() / "models" / f".{VOSK}.part", VOSK)
    assert whole(models.folder(VOSK, ""), VOSK)
    assert not draft.exists()


def test_two_copies_starting_together_download_once(site):
    with ThreadPoolExecutor() as pool:
        folders = set(pool.map(models.folder, [VOSK] * 2, [""] * 2))
    assert (len(folders), len(site.asked)) == (1, 1)


def test_a_zip_cannot_write_outside_its_folder(site, tmp_path):
    members = {f"{VOSK}/{file}": content for file, content in FILES[VOSK].items()}
    site.offer(members | {"../../../stray": b"", str(tmp_path / "stray"): b""})
    assert whole(models.folder(VOSK, ""), VOSK)
    assert not list(tmp_path.rglob("stray"))


def test_a_zip_without_a_model_is_refused(site):
    site.offer({"README": b""})
    with pytest.raises(UserError, match="holds no"):
        models.folder(VOSK, "")


@either
def test_a_truncated_file_mends_itself_at_the_next_start(site, name):
    (models.folder(name, "") / WEIGHTS[name]).write_bytes(b"half")
    assert whole(models.folder(name, ""), name)


@either
def test_damage_of_the_same_size_is_found_by_verify_and_mended_by_download(site, name):
    weights = models.folder(name, "") / WEIGHTS[name]
    weights.write_bytes(bytes(weights.stat().st_size))
    with pytest.raises(UserError, match=f"damaged.*models download {name}"):
        models.verify(name, "")
    run("download", name)
    assert whole(models.verify(name, ""), name)


@either
def test_an_unwritable_home_gives_a_cure_that_works(site, tmp_path, name):
    (tmp_path / "chez moi é").write_text("a file in the way")
    with pytest.raises(UserError, match='writable folder named "models"'):
        models.folder(name, "")
    (tmp_path / "models").mkdir()
    assert whole(models.folder(name, ""), name)
    assert models.present(name, "").is_relative_to(tmp_path / "models")


def test_mistakes_are_named_before_any_download(site, tmp_path):
    with pytest.raises(UserError, match="not a folder"):
        models.folder(HUB, "misspelt")
    with pytest.raises(UserError, match=f'Did you mean "{HUB}"'):
        run("download", "tiny-bass")
    with pytest.raises(UserError, match="Name the models"):
        run("remove")
    shutil.rmtree(write(tmp_path / "models" / "mine", VOSK) / "graph")
    with pytest.raises(UserError, match=r"HCLr\.fst is missing"):
        models.folder("mine", "")
    assert site.asked == []


@either
def test_a_removed_model_frees_its_space(site, tmp_path, name, capsys):
    models.folder(name, "")
    run("remove", name)
    run("list", name)
    assert "not downloaded" in capsys.readouterr().out
    assert all(path.stat().st_size < 1000 for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("action", ["remove", "download"])
def test_what_was_rebuilt_from_a_model_goes_when_it_is_removed_or_mended(site, action):
    folder = models.folder(HUB, "")
    builds = [write(place, HUB) for place in (folder / BUILD, paths.cache_folder() / f"{BUILD}-{folder.name}")]
    run("download", HUB)
    assert all(build.exists() for build in builds)
    (folder / WEIGHTS[HUB]).write_bytes(b"half")
    run(action, HUB)
    assert not any(build.exists() for build in builds)
