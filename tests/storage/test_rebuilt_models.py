"""Keeping what is rebuilt from a model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support import model_site
from tests.support.model_site import FILES, HUB, WEIGHTS, contents, pin, rebuilt, run, whole, write
from voice_game.errors import UserError
from voice_game.storage import models

site = model_site.site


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
