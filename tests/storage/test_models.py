"""Finding, downloading and removing models."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import model_site
from tests.support.model_site import (
    ENGLISH,
    FILES,
    HUB,
    REVISION,
    SNAPSHOT,
    VOSK,
    WEIGHTS,
    contents,
    either,
    rebuilt,
    run,
    whole,
    write,
)
from voice_game.errors import UserError
from voice_game.language.pack import bundled
from voice_game.speech import catalogue
from voice_game.storage import models, paths
from voice_game.storage.models import pinned, piper

site = model_site.site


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
