"""The model store, against a local server that plays Hugging Face and Vosk's site."""

import hashlib
import io
import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voice_game.errors import UserError
from voice_game.language.pack import bundled
from voice_game.speech import catalogue
from voice_game.storage import models, paths, settings
from voice_game.storage.models import copies, download, pinned, piper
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


def test_every_language_has_its_models_pinned():
    for pack in bundled().values():
        assert pack.about["vosk_model"] in pinned.pinned()
        assert set(pack.about["engines"]) <= {model.engine for model in pinned.pinned().values()}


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
    script = "import sys; from voice_game.storage import models; models.present('moonshine-base', '');"
    script += "models.folder('mine', sys.argv[1]); print({'huggingface_hub', 'requests'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).strip() == "set()"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("cache", "variable"),
    [
        ("chez moi é/.cache/huggingface/hub", "UNRELATED"),
        ("chez moi é/.cache/huggingface/hub", "XDG_CACHE_HOME"),
        ("moved/huggingface/hub", "XDG_CACHE_HOME"),
        ("moved/hub", "HF_HOME"),
        ("moved", "HF_HUB_CACHE"),
        ("models", "UNRELATED"),
    ],
)
def test_a_copy_in_hugging_faces_cache_is_used_and_never_changed(site, tmp_path, monkeypatch, cache, variable, capsys):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    folder = write(tmp_path / cache / SNAPSHOT, HUB)
    before = contents(tmp_path / cache)
    run("download", HUB)
    assert whole(rebuilt(), HUB)
    run("remove", HUB)
    assert f"The copy in {folder} is left alone" in capsys.readouterr().out
    assert (models.present(HUB, ""), site.asked, contents(tmp_path / cache)) == (folder, [], before)


def test_a_damaged_shared_blob_is_passed_over_and_left_alone(site, tmp_path):
    cache = tmp_path / "chez moi é/.cache/huggingface/hub"
    link = write(cache / SNAPSHOT, HUB) / WEIGHTS[HUB]
    link.symlink_to(link.rename(cache / "blob"))
    link.write_bytes(bytes(link.stat().st_size))
    before = contents(cache)
    with pytest.raises(UserError, match=f"damaged.*models download {HUB}"):
        models.verify(HUB, "")
    run("download", HUB)
    assert whole(models.verify(HUB, ""), HUB)
    run("remove", HUB)
    assert contents(cache) == before


@either
def test_downloads_go_to_the_store_alone(site, tmp_path, name):
    (tmp_path / "models").mkdir()
    models.folder(name, "")
    assert all(path.is_relative_to(paths.cache_folder() / "models") for path in tmp_path.rglob("*") if path.is_file())


@either
@pytest.mark.parametrize(
    ("place", "extra"),
    [
        ("own", "own"),
        ("own/{}", "own"),
        ("models/{}", ""),
        ("checkout/models/{}", ""),
        ("chez moi é/cache/models/{}", ""),
    ],
)
def test_a_copy_that_is_already_there_is_used(site, tmp_path, name, place, extra):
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
    assert not list(paths.cache_folder().rglob(WEIGHTS[name]))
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
    assert catalogue.piper_model_on_disk(name).is_relative_to(paths.cache_folder())
    assert not (tmp_path / "hub").exists()


def test_a_piper_voice_in_hugging_faces_cache_is_found(site, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    folder = tmp_path / "models--rhasspy--piper-voices/snapshots" / piper.REVISION / "en/en_US/john/medium"
    folder.mkdir(parents=True)
    for suffix in (".json", ""):
        assert piper.present("en_US-john-medium") is None
        (folder / f"en_US-john-medium.onnx{suffix}").touch()
    assert piper.present("en_US-john-medium") == folder / "en_US-john-medium.onnx"


@either
def test_no_network_gives_a_cure(site, name):
    site.stop()
    with pytest.raises(UserError, match=r"Check the internet connection.*by hand"):
        models.folder(name, "")


@pytest.mark.parametrize("action", ["download", "remove"])
def test_what_a_killed_download_left_is_cleared(site, action):
    draft = write(paths.cache_folder() / "models" / f".{VOSK}.part", VOSK)
    run(action, VOSK)
    assert not draft.exists()
    assert whole(models.folder(VOSK, ""), VOSK)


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


def test_what_was_rebuilt_from_a_model_stays_until_it_is_removed(site):
    build = rebuilt()
    run("download", HUB)
    assert whole(rebuilt(build=None), HUB)
    run("remove", HUB)
    assert not build.exists()


def test_other_code_or_other_pins_make_a_new_build_in_place_of_the_old(site):
    builds = [rebuilt(), rebuilt(b"other code")]
    site.models[HUB] = replace(site.models[HUB], pins={"config.json": pin(b"{}")})
    builds.append(rebuilt(b"other code"))
    assert [build.exists() for build in builds] == [False, False, True]


def test_nothing_is_rebuilt_from_damaged_files(site):
    weights = models.folder(HUB, "") / WEIGHTS[HUB]
    weights.write_bytes(bytes(weights.stat().st_size))
    assert whole(rebuilt(), HUB)


def test_a_damaged_build_is_made_afresh(site):
    (rebuilt() / WEIGHTS[HUB]).write_bytes(b"half")
    assert whole(rebuilt(afresh=True), HUB)


@pytest.mark.parametrize(
    ("fault", "seen"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), UserError)]
)
def test_an_interrupted_rebuild_leaves_nothing(site, tmp_path, fault, seen):
    def build(source, target):
        write(target, HUB)
        raise fault

    models.folder(HUB, "")
    before = contents(tmp_path)
    with pytest.raises(seen):
        rebuilt(build=build)
    assert contents(tmp_path) == before


def test_what_a_killed_rebuild_left_is_cleared(site):
    draft = write(models.folder(HUB, "") / ".rebuilt.part" / "rebuilt" / "of other code", HUB)
    build = rebuilt(build=lambda source, target: write(target, HUB))
    assert (draft.exists(), list(build.parent.iterdir())) == (False, [build])


def test_two_copies_starting_together_rebuild_once(site):
    built = []
    with ThreadPoolExecutor() as pool:
        builds = set(pool.map(rebuilt, [b"code"] * 2, [lambda source, target: built.append(write(target, HUB))] * 2))
    assert (len(builds), len(built)) == (1, 1)


def test_with_an_unwritable_home_a_model_is_rebuilt_once_and_the_users_copy_is_kept(site, tmp_path):
    (tmp_path / "chez moi é").write_text("a file in the way")
    own = write(tmp_path / "models" / HUB, HUB)
    assert rebuilt() == rebuilt(build=None)
    run("remove", HUB)
    assert contents(own) == {own / "onnx": False} | {own / file: content for file, content in FILES[HUB].items()}
