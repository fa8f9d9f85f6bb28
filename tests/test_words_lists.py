import itertools
import string
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games import WORDS
from voice_game.errors import UserError
from voice_game.language.pack import Pack, find
from voice_game.rules.key import check_cards
from voice_game.words import lists

PACK = find("en")
CARDS = [*WORDS[:21], "ice cream", "crème brûlée", "jack-o'-lantern", "7 up"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)


def parse(text, at_least=25):
    return lists.parse(text, PACK, "the list", at_least)


def column(form="{}", cards=CARDS):
    return "".join(form.format(card, n=n) + "\n" for n, card in enumerate(cards, 1))


def grid(separator, form="{}", cards=CARDS, row="{}"):
    return column(row, [separator.join(map(form.format, cards[start : start + 5])) for start in range(0, 25, 5)])


LAYOUTS = {
    "a column": column(),
    "capitals": column().upper(),
    "Windows": "\ufeff" + column().replace("\n", "\r\n"),
    "carriage returns": column().replace("\n", "\r"),
    "blank rows": "\n" + column("{}\n,,\n"),
    "a blank second row": column().replace("\n", "\n\n", 1),
    "twice": column() + column().title(),
    "decomposed accents": unicodedata.normalize("NFD", column()),
    "a word processor": column("•\t“{}”\u200b").replace(" ", "\xa0").replace("'", "’"),
    "padded": column("  {} \t"),
    "empty columns": column(";{};;"),
    "a sentence": ", ".join(CARDS) + ".",
    "tabs": "\t".join(CARDS),
    "a grid": grid(","),
    "a quoted grid": "sep=;\n" + grid(";", '"{}"'),
    "a Markdown grid": "|---|---|\n" + grid(" | ", row="| {} |"),
    "an aligned grid": grid("", "{:18}"),
    "a labelled grid": ",A,B,C,D,E\n" + grid(",", row="{n},{}"),
    "a column of remarks": "Word;Remarks\n" + column("{};checked"),
    "a code block": "```csv\n" + column() + "```",
    "dashes": column("- {}"),
    "numbered": column("{n}. {}"),
    "numbered tightly": column("{n}){}", CARDS[:24]) + "25) 7 up",
    "bare numbers": column("{n} {}"),
    "an index column": "No.,Word\n" + column("{n},{}"),
    "numbered on one line": column("{n}. {}").replace("\n", " "),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_deck(layout):
    assert parse(LAYOUTS[layout]).words == CARDS


@pytest.mark.parametrize("text", [" ".join(WORDS), grid(" ", cards=WORDS), "Friday\n" + grid(" ", cards=WORDS)])
def test_spaces_alone_can_separate_25_cards(text):
    assert parse(text).words == WORDS


def test_a_guess_about_spaces_is_pointed_out():
    assert any("use commas" in note for note in parse(" ".join(CARDS)).notes)


def test_a_column_of_long_names_is_not_cut_at_its_spaces():
    names = [f"the return of {word}" for word in WORDS]
    assert parse(column(cards=names)).words == names


@pytest.mark.parametrize("body", [column(), grid(",")])
@pytest.mark.parametrize(
    "title", ["Words", "# Friday", "Animals:", "Party words", "Our big night in", "FRIDAY\n======", "Friday\n\nWord"]
)
def test_a_title_is_left_out_and_named(title, body):
    found = parse(f"{title}\n{body}")
    assert found.words == CARDS
    assert title.split("\n")[0] in found.notes[0]


def test_a_title_that_looks_like_a_card_is_not_dealt_in_silence():
    found = parse("animals\n" + column())
    assert found.words[0] == "animals"
    assert any("“animals”" in note and "title" in note for note in found.notes)


def test_what_cannot_be_a_card_is_named_with_its_line():
    found = parse(column() + "x" * 41 + "\n🐳\nIce-Cream\nbell\x07")
    assert found.words == CARDS
    assert all(f"(line {line})" in " ".join(found.notes) for line in (26, 27, 28, 29))


def test_markup_numbers_and_quoted_commas_stay_as_written():
    cards = ["<b>bold</b>", "r&b", "{name}", "1984", "3.14", "u.s.a.", "c++"]
    assert parse(column(cards=cards) + '"Paris, Texas"', 1).words == [*cards, "paris, texas"]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "25 different words, and has 0"),
        (column(cards=[*WORDS[:24], "WHALE"]).encode(), "has 24.*Add 1 more.*WHALE"),
        (column().encode("cp1252"), "not UTF-8"),
        (column().encode("utf-16"), "not UTF-8"),
        (column(cards=WORDS).encode("utf-16-le"), "not UTF-8"),
        (b"a\n" * 1_000_001, "limit of 2 MB"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, named):
    (tmp_path / "mots.txt").write_bytes(content)
    with pytest.raises(UserError, match=f"mots.txt.*{named}"):
        lists.read(tmp_path / "mots.txt", PACK)


def test_notes_and_refusals_are_in_the_language_of_the_game():
    text = "Mots\n" + column(cards=WORDS[:3]) + "x" * 41 + "\n🐳\n" + "WHALE\n" * 5
    with pytest.raises(UserError) as refusal:
        lists.parse(text, find("fr"), "Votre liste")
    for part in ("en compte 3. Ajoutez-en 22", "« Mots » (ligne 1)", "40 lettres", "à prononcer", "et 2 de plus"):
        assert part in " ".join(str(refusal.value).split())


def test_pasted_text_has_the_same_limit():
    with pytest.raises(UserError, match="limit of 2 MB"):
        parse("é" * 1_000_001)


def test_a_pack_needs_no_words_file(tmp_path):
    assert lists.parse(column(), Pack(tmp_path), "the list").words == CARDS


def test_100_000_words_keep_their_order():
    words = ["q" + "".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=4)][:100_000]
    assert parse("\n".join(words)).words == words


@seeded
@given(st.text() | st.text("ab É1.)#:-,;|\"' \t\n\r\xa0İ\u0301\ud800", max_size=80), st.integers(0, 3))
def test_any_text_gives_cards_that_can_lie_on_a_table_or_a_refusal(text, at_least):
    try:
        found = parse(text, at_least)
    except UserError as refusal:
        assert str(refusal).startswith("the list")
    else:
        check_cards(found.words)
        assert len(found.words) >= at_least
        assert all(note.isprintable() for note in found.notes)


@seeded
@given(st.lists(st.sampled_from(["\n", "\r\n", ",", "; ", "\t", ",\n", "\n\n"]), min_size=25, max_size=25))
def test_any_mix_of_separators_gives_the_same_deck(separators):
    found = parse("".join(itertools.chain(*zip(WORDS, separators, strict=True))), 1)
    assert found.words == WORDS
