import io
import itertools
import json
import string
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import WORDS
from voice_game.errors import UserError
from voice_game.game.key import check_cards
from voice_game.language.pack import Pack, find
from voice_game.language.words import lists
from voice_game.storage import files

PACK = find("en")
CARDS = [*WORDS[:21], "ice cream", "crème brûlée", "jack-o'-lantern", "7 up"]
KINDS = ["animal", "thing", "place", "food", "music", "nature", "tool", "sport", "job", "toy", "plant", "myth"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)


def parse(text, at_least=25):
    return lists.parse(text, PACK, "the list", at_least)


def column(form="{}", cards=CARDS):
    """`n` counts the lines and `a` letters them; `kind` repeats, and `other` does not."""
    lines = (
        form.format(card, n=n, a=chr(96 + n), kind=KINDS[n % len(KINDS)], other=card[::-1])
        for n, card in enumerate(cards, 1)
    )
    return "".join(line + "\n" for line in lines)


def beside(remarks, separator=","):
    return "".join(
        f"{row}{separator}{remark}\n" for row, remark in zip(grid(separator).splitlines(), remarks, strict=True)
    )


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, column())
    return content.getvalue()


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
    "lettered on one line": column("{a}) {}").replace("\n", " "),
    "a title above one line": "Movie night\n" + ", ".join(CARDS),
    "a plain title above one line": "friday\n" + ", ".join(CARDS),
    "a title above a column": "Movie night\n" + column(),
    "a title with a comma": "Movie night, 3 March\n" + grid(","),
    "a label": "Party words: " + ", ".join(CARDS),
    "a bold label": "**Party words:** " + ", ".join(CARDS),
    "labelled rows": grid(", ", row="Row {n}: {}"),
    "a sentence with and": ", ".join(CARDS[:-1]) + ", and 7 up.",
    "a sentence with no last comma": ", ".join(CARDS[:-1]) + " and 7 up.",
    "a sentence with quotes": ", ".join(f"“{card}”" for card in CARDS[:-1]) + ", and “7 up”.",
    "a sentence of two lines": ", ".join(CARDS[:22]) + ",\n" + ", ".join(CARDS[22:24]) + " and 7 up",
    "a sentence that trails off": ", ".join(CARDS) + ", etc.",
    "a greeting": "Hi all, here is what we play\n" + column(),
    "rows labelled with a dash": grid(", ", row="{kind} - {}"),
    "sections of one line": grid(", ", row="{kind}\n{}\n"),
    "sections in capitals": "EASY\n" + column(cards=CARDS[:9]) + "\nHARD\n" + column(cards=CARDS[9:]),
    "a JSON dictionary": json.dumps(dict.fromkeys(CARDS, "thing")),
    "dashes between": " - ".join(CARDS),
    "slashes between": grid(" / "),
    "dots between": " • ".join(CARDS),
    "JSON": json.dumps(CARDS),
    "indented JSON": json.dumps(CARDS, indent=2),
    "a JSON grid": json.dumps([CARDS[start : start + 5] for start in range(0, 25, 5)]),
    "JSON records": json.dumps([{"id": n, "word": card, "category": "thing"} for n, card in enumerate(CARDS)]),
    "JSON records of one field": json.dumps([{"word": card} for card in CARDS]),
    "a deal file": json.dumps({"language": "en", "words": CARDS, "key": list("RB" * 12 + "A")}),
    "JSON with a last comma": "[\n" + column('  "{}",') + "]",
    "Python": f"words = {CARDS}",
    "brackets": f"[{', '.join(CARDS)}]",
    "a chat's answer": "Sure! Here you go.\n\n**Easy**\n"
    + column("- {}", CARDS[:9])
    + "\n**Hard**\n"
    + column("- {}", CARDS[9:])
    + "\nHave fun!",
    "cards added to a bulleted list": column("- {}", CARDS[:23]) + column(cards=CARDS[23:]),
    "id, word, category": "id,word,category\n" + column("{n},{},{kind}"),
    "name, category": "Name,Category\n" + column("{},{other}"),
    "four columns": "Word,Category,Difficulty,Added by\n" + column("{},{kind},easy,{other}"),
    "a form's answers": "Timestamp,Name,Word\n" + column("2026-03-01 10:{n},{other},{}"),
    "unknown names": "Thing,Points\n" + column("{},{n}"),
    "unknown names in capitals": "Thing,Sort\n" + column("{},{kind}"),
    "gaps in a sheet": "Category,Notes,Word\n" + column(",,{}", CARDS[:9]) + column("{kind},,{}", CARDS[9:]),
    "a title above a sheet": "Friday,,\nid,word,category\n" + column("{n},{},{kind}"),
    "a header of two rows": "Ours,,Details\nid,word,category\n" + column("{n},{},{kind}"),
    "two sheets": "".join("Word,Category\n" + column("{},{kind}", part) for part in (CARDS[:9], CARDS[9:])),
    "a Markdown sheet": "| # | Word | Hint |\n|--|--|--|\n" + column("| {n} | **{}** | {other} |"),
    "remarks of two lines": "Word,Notes\n" + column('{},"seen\nby {other}"'),
    "a few remarks": column("{},", CARDS[:23]) + column("{},ask {other}", CARDS[23:]),
    "a grid with one remark": beside(["", "hard", "", "", ""]),
    "a grid with the same remark": beside(["ok"] * 5, "\t"),
    "a grid with remarks": beside(["too easy", "from Sam", "ok", "check the spelling", "last row"], ";"),
    "a grid with headed remarks": "A,B,C,D,E,Notes\n" + beside(KINDS[:5]),
    "a grid with only its remarks headed": ",,,,,Remarks\n" + beside(KINDS[:5]),
    "a grid with named rows": grid(",", row="Row {n},{}"),
}
BULLETS = [
    "● {}",
    "☐ {}",
    "🐳 {}",
    "\uf0b7\t{}",
    "o\t{}",
    "> {}",
    "-{}",
    "{a}) {}",
    "({a}) {}",
    "{a}. {}",
    "{n} - {}",
    "#{n}: {}",
]
MARKDOWN = ["- [ ] {}", "* [x] {}", "{n}. **{}**", "**{n}. {}**", "*{}*", "- `{}`", "__{}__"]
SHEETS = ["{},{kind}", "{},animal", "{kind};{}", "{},100", "{}\t{n}.5", "{n},{},{kind},{n}", "{},a sort of {other}"]
REMARKS = ["{} - {kind}", "{} – {other}", "{}: {other}", "{kind}: {}", "{} ({kind})", "{} = {other}", "{} {n}00"]
DEFINITIONS = ["{n}. **{}** — a big, old {other}", "{}: a large and very old kind of {other}", "{} ({kind}, {other})"]
LAYOUTS |= {form: column(form) for form in BULLETS + MARKDOWN + SHEETS + REMARKS + DEFINITIONS}
LONG_LIST = [*CARDS, "New York", "comet"]
STAMPS = ["04/01/2027, 18:{n:02} -", "[04/01/2027, 18:10:{n:02}]", "1/4/27, 6:10\u202fPM -", "[18:10, 04/01/2027]"]
MESSAGES = [
    "Hi Sam,\n{}\nThanks,\nJo\nSent from my iPhone",
    "Hi Sam,\n\n{}\n\nThanks,\nJo\n\nSent from my iPhone",
    "Hello Sam\n\nHere is what I came up with for Friday.\n\n{}\n\nTell me what you think\n\nJo",
    "{}\n\nSent from my iPhone",
    "Hi all, here it is: {}",
    "Hey, Sam, as promised: {}\nCheers!",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_deck(layout):
    assert parse(LAYOUTS[layout]).words == CARDS


@pytest.mark.parametrize("stamp", STAMPS)
@pytest.mark.parametrize("width", [1, 9, 27])
def test_a_chat_gives_its_words_without_times_or_senders(stamp, width):
    messages = [", ".join(LONG_LIST[start : start + width]) for start in range(0, 27, width)]
    chat = column(stamp + " {}", ["Anna added you"]) + column(stamp + " Anna: {}", messages)
    assert parse(chat).words == [card.lower() for card in LONG_LIST]


@pytest.mark.parametrize(
    ("message", "separator"), [*((form, ", ") for form in MESSAGES), *((form, "\n") for form in MESSAGES[:4])]
)
def test_an_email_gives_its_words_and_names_what_is_left_out(message, separator):
    found = parse(message.format(separator.join(LONG_LIST)))
    assert found.words == [card.lower() for card in LONG_LIST]
    assert "Left out" in found.notes[0]


def test_a_french_message_is_read_too():
    for text in ("Chère Léa,\n{}\nÀ bientôt,\nJo", "04/01/2027 à 18:10 - Léa : {}"):
        assert len(lists.parse(text.format(", ".join(LONG_LIST)), find("fr"), "la liste").words) == 27


def test_one_long_line_among_short_ones_is_no_sheet():
    assert {"ice cream", "new york"} <= set(parse(f"Sam,\n{', '.join(LONG_LIST)}\nYours,\nJo").words)


@pytest.mark.parametrize("separator", [", ", "\n", "\n\n"])
def test_a_card_can_be_a_greeting(separator):
    cards = ["hello kitty", *CARDS, "cheers", "comet"]
    assert parse(separator.join(cards)).words == cards


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_typing_box_reads_every_layout_too(layout):
    assert list(dict.fromkeys(cell.lower() for cell in lists.cells(LAYOUTS[layout], PACK))) == CARDS


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("", []),
        ("Words", ["Words"]),
        ("lord of the rings", ["lord of the rings"]),
        ("Mission: Impossible", ["Mission: Impossible"]),
        ("Jaws, Mission: Impossible", ["Jaws", "Mission: Impossible"]),
        ("card, list, card", ["card", "list", "card"]),
        ("whale, salt and pepper", ["whale", "salt and pepper"]),
        ("whale wave piano castle wave", ["whale", "wave", "piano", "castle", "wave"]),
        ("whale  ice cream  piano  castle  wave", ["whale", "ice cream", "piano", "castle", "wave"]),
    ],
)
def test_a_typed_line_keeps_its_repeats_and_is_never_a_title(typed, cards):
    assert lists.cells(typed) == lists.cells(typed, PACK) == cards


@pytest.mark.parametrize("body", [" ".join(WORDS), grid(" ", cards=WORDS)])
@pytest.mark.parametrize("title", ["", "Friday\n", "Movie night\n", "Our big night in\n", "Party words: "])
def test_spaces_alone_can_separate_25_cards(title, body):
    assert parse(title + body).words == WORDS


@pytest.mark.parametrize("write", [lambda cards: column(cards=cards), lambda cards: grid(",", cards=cards), ", ".join])
@pytest.mark.parametrize("place", [0, 1, 24])
@pytest.mark.parametrize(
    "card",
    ["New York", "salt and pepper", "T. rex", "1984", "Mercury (planet)", "score", "name", "M*A*S*H"],
)
def test_a_card_that_looks_like_layout_stays_on_a_full_table(card, place, write):
    cards = [*WORDS[:place], card, *WORDS[place + 1 :]]
    assert parse(write(cards)).words == [each.lower() for each in cards]


@pytest.mark.parametrize("width", [2, 3, 6, 10])
def test_every_column_of_a_grid_of_words_is_played(width):
    cards = WORDS + KINDS[:5]
    assert parse("\n".join(",".join(cards[start : start + width]) for start in range(0, 30, width))).words == cards


def test_a_comma_in_a_definition_makes_no_cards():
    assert parse(column("{} - a {kind}", WORDS[:5]) + "tiger - big, striped", 1).words == WORDS[:6]


@pytest.mark.parametrize("first", ["words", "paris, texas", "a day at the races", "- minus", "why:"])
def test_written_cards_read_back_as_they_were(first):
    assert parse(lists.written([first, *CARDS], PACK)).words == [first, *CARDS]
    assert lists.written(CARDS, PACK) == "\n".join(CARDS)


def test_cards_that_differ_by_a_number_keep_it():
    cards = [f"apollo {n}" for n in range(25)]
    assert parse(column(cards=cards)).words == cards


def test_two_columns_that_could_both_be_cards_are_refused_with_a_cure_that_works():
    text = column("{},{other}")
    with pytest.raises(UserError, match=r"two columns.*line 1.*Word, Notes.*Word, Word"):
        parse(text)
    assert parse("Word, Notes\n" + text).words == CARDS
    assert len(parse("Word, Word\n" + text).words) == 50


@pytest.mark.parametrize(
    ("layout", "named"),
    [
        ("{},animal", "animal"),
        ("a grid with one remark", "hard"),
        ("{} - {kind}", "thing"),
        ("a label", "Party words"),
        ("a sentence with no last comma", "and 7 up"),
    ],
)
def test_each_guess_is_named(layout, named):
    assert f"{named}” (line" in parse(LAYOUTS[layout]).notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["café\r\ncœur\r\nl’été", "N°;Mot;Catégorie\n1;café;a\n2;cœur;b\n3;l’été;c", "Soirée : café, cœur, et l’été."],
)
def test_a_short_french_file_keeps_its_accents(text, encoding):
    assert lists.parse_bytes(text.encode(encoding), find("fr"), "la liste", 1).words == ["café", "cœur", "l'été"]


@seeded
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_misread(text, encoding):
    assert files.decode(text.encode(encoding)) == text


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
        (column(cards=WORDS).encode("utf-16-le"), "not plain text.*UTF-8"),
        (zipped("xl/workbook.xml"), "xlsx.*CSV"),
        (zipped("word/document.xml"), "docx.*plain text"),
        (b"%PDF-1.4\n" + column().encode(), "pdf.*copy the words"),
        (b"{\\rtf1\\ansi\n" + column().encode(), "rich text.*Make Plain Text"),
        (b"a\n" * 1_000_001, "limit of 2 MB"),
    ],
    ids=range(8),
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
