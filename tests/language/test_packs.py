"""A language is a folder: the bundled ones are complete, and a user's own is checked before the game starts."""

import ast
import re
import shutil
import tomllib

import pytest
import tomlkit

from tests.support.korean import write_pack
from voice_game.app.simulation import Simulation
from voice_game.errors import UserError
from voice_game.language import pack as packs
from voice_game.language import schema
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.language import Language
from voice_game.language.script import Script
from voice_game.language.words.deck import deck
from voice_game.storage import paths, settings

BUNDLED = packs.bundled()
MODEL = BUNDLED[settings.defaults().language]
PACKAGE = paths.BUNDLED / "voice_game"
GONE = object()


@pytest.fixture(params=BUNDLED)
def pack(request):
    return BUNDLED[request.param]


def test_a_bundled_pack_has_no_fault_and_every_file(pack):
    assert list(packs.faults(pack)) == []
    assert {file.stem for file in pack.folder.glob("*.toml")} == {*schema.REQUIRED, *schema.OPTIONAL}
    assert len(deck(pack)) >= 400


def test_a_bundled_pack_has_every_intent_announcement_and_screen_text(pack):
    assert {*pack.read("phrases")["intents"], *pack.read("phrases")["optional_intents"]} == set(Intent) - {
        Intent.COVER_WHAT
    }
    for table in ("lines", "optional_lines"):
        assert set(pack.read("announcements")[table]) == set(MODEL.read("announcements")[table])
    assert set(pack.read("screens")) >= set(MODEL.read("screens"))


def test_every_announcement_that_the_code_names_is_in_the_model_pack_and_gets_its_slots():
    lines, checked = MODEL.read("announcements")["lines"] | MODEL.read("announcements")["optional_lines"], 0
    for file in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            method = getattr(getattr(call, "func", None), "attr", "")
            if method in ("line", "part", "aside") and call.args and isinstance(call.args[0], ast.Constant):
                name, given = call.args[0].value, {keyword.arg for keyword in call.keywords}
                assert name in lines, f"{file.name} says {name}"
                assert None in given or set(re.findall(r"\{(\w+)\}", str(lines[name]))) <= given | {"team"}, name
                checked += 1
    assert checked > 40


def test_no_python_or_javascript_names_a_language():
    codes = "|".join(pack.code for pack in BUNDLED.values())
    names = "|".join(["english", "french", "anglais", *(pack.name for pack in BUNDLED.values())])
    naming = re.compile(rf"""(?i:\b({names})\b)|["'`/]({codes})([-_][A-Za-z]{{2}})?["'`/]""")
    files = [file for kind in ("py", "js") for file in PACKAGE.rglob(f"*.{kind}")]
    assert len(files) > 50
    assert {file.name: found[0] for file in files if (found := naming.search(file.read_text(encoding="utf-8")))} == {}


@pytest.fixture
def own(tmp_path):
    folder = tmp_path / "ma langue"
    folder.mkdir()
    for file in MODEL.folder.glob("*.toml"):
        shutil.copy(file, folder)
    return folder


def change(folder, part, key, value):
    path = folder / f"{part}.toml"
    table = data = tomllib.loads(path.read_text(encoding="utf-8"))
    *outer, last = key.split(".")
    for name in outer:
        table = table[name]
    if value is GONE:
        del table[last]
    else:
        table[last] = value
    path.write_text(tomlkit.dumps(data), encoding="utf-8")


@pytest.mark.parametrize(
    ("part", "key", "value", "cure"),
    [
        ("language", "code", GONE, "is missing"),
        ("language", "code", "Elvish", "ISO 639"),
        ("language", "engines", [], "is empty"),
        ("language", "engines", ["vosc"], "Choose among"),
        ("language", "engines", "vosk", "Write it like"),
        ("voice", "audition", GONE, "is missing"),
        ("phrases", "intents.undo", GONE, "is missing"),
        ("phrases", "intents.undo", [], "is empty"),
        ("phrases", "intents.undo", ["[undo]"], "no letters"),
        ("phrases", "intents.undo", ["undo !"], "no letters"),
        ("phrases", "intents.undo", ["(undo|back"], "Close each bracket"),
        ("phrases", "intents.undo", ["undo <last>"], "under [rules]"),
        ("phrases", "intents.undo", ["undo " + "(a|b|c) " * 30], "fewer choices"),
        ("phrases", "intents.touch", ["touch [{card}]"], "wrong slots"),
        ("phrases", "intents.touch", ["touch {crad}"], "wrong slots"),
        ("phrases", "intents.touch", ["touch {card}s"], "a space on each side"),
        ("phrases", "intents.touch", ["touch <place>", "touch {card}"], "Put first"),
        ("phrases", "numbers.7", GONE, "is missing"),
        ("phrases", "numbers.ten", ["ten"], "Remove it"),
        ("phrases", "stock.many", "nice", "Remove it"),
        ("phrases", "letters.a", "alpha", "Write it like"),
        ("phrases", "plurals", [["s"]], "pairs"),
        ("phrases", "challenges.touch", ["not {it}"], "Use {card}"),
        ("announcements", "teams.red", GONE, "is missing"),
        ("announcements", "identities.assassin", [], "Write it in quotes"),
        ("announcements", "lines.wins", GONE, "{team} wins"),
        ("announcements", "lines.loses_coop", GONE, "is missing"),
        ("announcements", "lines.wins", "{winner} wins", "Use {team}"),
        ("announcements", "lines.wins", "{team.name} wins", "Use {team}"),
        ("announcements", "lines.wins_three", "{team wins", "Use {team}"),
        ("announcements", "lines.clue", ["{word}, {number}", "{word}"], "lacks {number}"),
        ("announcements", "lines.guesses_left", {"1": "One left."}, '"other"'),
        ("announcements", "lines.rules", "Guess well.", "Write it like"),
        ("announcements", "lines.rules", [[]], "is empty"),
        ("screens", "key_screens", "{n} screens", "Use {count}"),
        ("screens", "title", 3, "in quotes"),
        ("words", "rules", [["(a)", "\\2"]], "regular expression"),
        ("words", "rules", [["(", ""]], "regular expression"),
        ("words", "rules", [["a"]], "regular expression"),
        ("judge", "numbers", 3, "text in quotes"),
        ("judge", "numbers", ["one"], "Write it like"),
        ("demo", "captions.referee", GONE, "is missing"),
    ],
)
def test_a_fault_is_named_with_its_file_key_and_cure(own, part, key, value, cure):
    change(own, part, key, value)
    with pytest.raises(UserError) as error:
        packs.find(str(own))
    assert f'{own / part}.toml, "{key}"' in str(error.value)
    assert cure in str(error.value)


def test_a_rule_that_uses_itself_is_refused(own):
    change(own, "phrases", "rules.it", "<it> <it> <it>")
    with pytest.raises(UserError, match="uses itself"):
        packs.find(str(own))


@pytest.mark.parametrize("part", sorted({*schema.REQUIRED} - {"language"}))
def test_a_missing_file_is_named(own, part):
    (own / f"{part}.toml").unlink()
    with pytest.raises(UserError, match=f"{part}.toml is missing. Copy"):
        packs.find(str(own))


@pytest.mark.parametrize("part", [*schema.REQUIRED, *schema.OPTIONAL])
@pytest.mark.parametrize("value", [7, [7], {"a": 7}])
def test_values_of_the_wrong_kind_anywhere_are_faults_and_never_crashes(part, value):
    check, model = (schema.REQUIRED | schema.OPTIONAL)[part], MODEL.read(part)
    for key, entry in list(model.items())[:20]:
        inner = [{**entry, name: value} for name in list(entry)[:8]] if isinstance(entry, dict) else []
        for wrong in [value, *inner]:
            assert list(check({**model, key: wrong}, model)) or key == "compile" or wrong == entry or key == "pace"


def test_many_faults_are_counted_and_not_all_shown(own):
    change(own, "announcements", "lines", {})
    with pytest.raises(UserError, match=r"There are \d+ more") as error:
        packs.find(str(own))
    assert len(str(error.value).splitlines()) == packs.FAULTS_SHOWN + 1


def test_variants_for_a_mode_and_optional_files_may_be_left_out(own):
    change(own, "announcements", "lines.turn_coop", GONE)
    change(own, "language", "vosk_model", GONE)
    for part in schema.OPTIONAL:
        (own / f"{part}.toml").unlink()
    assert packs.find(str(own)).folder == own


def test_optional_phrases_and_lines_may_be_left_out(own):
    change(own, "phrases", "optional_intents", GONE)
    change(own, "announcements", "optional_lines", GONE)
    pack = packs.find(str(own))
    assert Grammar(pack).patterns[Intent.NEW_SPYMASTERS] == []
    assert Script(pack).line("spymasters_same") == Script(MODEL).line("spymasters_same")


def test_a_bundled_pack_is_not_checked_at_start(monkeypatch):
    monkeypatch.delattr(packs, "faults")
    assert [packs.find(name) for name in BUNDLED] == list(BUNDLED.values())


def test_a_users_own_pack_deals_and_plays(tmp_path):
    chosen = settings.defaults().changed({"language": str(write_pack(tmp_path / "ko"))}, "the test")
    events = []
    game = Simulation(Language(chosen), chosen, None, lambda name, fields: events.append((name, fields)))
    game.referee.new_game()
    game.settle()
    game.type("러시아 둘")
    game.type("라디오 열어")
    assert [fields["word"] for name, fields in events if name in ("clue", "reveal")] == ["러시아", "라디오"]
