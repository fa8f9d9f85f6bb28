"""What a language pack must hold. Its keys and their types are taken from a model pack, which is complete."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from voice_game.game.moves import Mode
from voice_game.language.templates import SLOT, Pattern, patterns
from voice_game.storage.settings import Engine
from voice_game.text import squash
from voice_game.validation import Fault, Shape, described, fault, faults

Data = Mapping[str, Any]
# What a required file may leave out.
_OPTIONAL_KEYS = {"vosk_model", "clue_context", "optional_intents", "optional_lines"}
# Tables whose keys each language chooses.
_OPEN = {"letters", "rules", "stock", "said_as", "optional_intents"}
_PLURAL = re.compile(r"_(zero|one|two|few|many)$")
_ENGINES = tuple(name for name in get_args(Engine) if name != "auto")
_LANGUAGE = {
    "code": described(str, "Write the two or three small letters of its ISO 639 code", pattern=r"^[a-z]{2,3}\Z"),
    "engines": described(
        list[Literal[_ENGINES]],  # type: ignore[valid-type]
        f'Write it like ["vosk"]. Choose among {", ".join(_ENGINES)}',
        min_length=1,
    ),
}
_PLURALS = described(list[tuple[str, str]], 'Write a list of pairs, each as ["ending", "its plural"]')
_RULE_CURE = 'Write each as ["regular expression", "sound"]'
_Variants = str | Annotated[list[str], Meta(min_length=1)]


def _like(data: Data, model: Data, **kinds: Any) -> list[Fault]:
    """Where `data` lacks a key of `model`, or has another kind of value. `kinds` says more than an example can."""
    return list(faults(data, {**_shape(data, model), **kinds}, _OPTIONAL_KEYS))


def _shape(data: Data, model: Data, inner: bool = False) -> Shape:
    shape: dict[str, Any] = {}
    for key, example in model.items():
        if not isinstance(example, dict):
            quoted = ", as text in quotes" if isinstance(example, str) else ""
            shape[key] = described(_kind(example, inner), f"Write it like {_shown(example)}{quoted}")
        elif key in _OPEN and isinstance(data.get(key), dict):
            shape[key] = _shape({}, dict.fromkeys(data[key], next(iter(example.values()))), inner=True)
        else:
            shape[key] = _shape({}, example, inner=True)
    return shape


def _kind(example: Any, inner: bool) -> Any:
    if not isinstance(example, list):
        return type(example)
    # A list inside a table names something; one at the top of a file only adds to what is understood.
    return Annotated[list[_kind(example[0] if example else "", inner)], Meta(min_length=int(inner))]  # type: ignore[misc]


def _language(data: Data, model: Data) -> Iterable[Fault]:
    return _like(data, model, **_LANGUAGE)


def _phrases(data: Data, model: Data) -> Iterable[Fault]:
    return _like(data, model, plurals=_PLURALS) or _grammar(data, model)


def _grammar(data: Data, model: Data) -> Iterator[Fault]:
    for table, valid in (("numbers", "numbers"), ("ordinals", "ordinals"), ("stock", "numbers")):
        keys = [key for key in model[valid] if key.isdigit() or table != "stock"]
        for key in data[table].keys() - keys:
            yield f"{table}.{key}", f"is not one of {', '.join(keys)}. Remove it"
    names = {f"{table}.{key}": names for table in ("numbers", "ordinals") for key, names in data[table].items()}
    for key, words in (names | {key: data[key] for key in ("before", "after", "hedges", "doubts")}).items():
        if not all(map(squash, words)):
            yield key, "has an entry with no letters. Remove it"
    for intent in model["challenges"]:
        for text in data["challenges"][intent]:
            yield from _filled(f"challenges.{intent}", text, {"card"}, {"card"})
    yield from _filled("context", data["context"], {"cards"}, {"cards"})
    own = data.get("optional_intents", {}) | data["intents"]
    for intent, examples in (model["intents"] | model["optional_intents"]).items():
        allowed = [_slots_of(pattern) for example in examples for pattern in patterns(example, model["rules"])]
        for n, template in enumerate(own.get(intent, ())):
            try:
                _check_patterns(patterns(template, data["rules"]), allowed, shown=n == 0)
            except ValueError as error:
                yield f"intents.{intent}", f'has "{template[:80]}", which {error}'


def _check_patterns(found: list[Pattern], allowed: list[list[str]], shown: bool) -> None:
    for pattern in found:
        if not pattern or not all(SLOT.fullmatch(item) or squash(item) for item in pattern):
            raise ValueError("allows a phrase or a word with no letters. Remove that choice")
        if any("{" in item or "}" in item for item in pattern if not SLOT.fullmatch(item)):
            raise ValueError("has a brace inside a word. Put a space on each side of a slot")
        if _slots_of(pattern) not in allowed:
            ways = dict.fromkeys(" ".join(slots) or "no slot" for slots in allowed)
            raise ValueError(f"has the wrong slots. Give each phrase {', or '.join(ways)}")
    if shown and _slots_of(found[0]) != allowed[0]:
        raise ValueError(f"is the one that help shows. Put first a phrase with {' '.join(allowed[0]) or 'no slot'}")


def _slots_of(pattern: Pattern) -> list[str]:
    return sorted(filter(SLOT.fullmatch, pattern))


def _announcements(data: Data, model: Data) -> Iterable[Fault]:
    identity = described(_Variants, "Write it in quotes, or as a list of variants")
    identities = dict.fromkeys(model["identities"], identity)
    return _like(data, model, identities=identities, lines=dict, optional_lines=dict) or _lines(data, model)


def _lines(data: Data, model: Data) -> Iterator[Fault]:
    lines, examples = data.get("optional_lines", {}) | data["lines"], model["optional_lines"] | model["lines"]
    for name in dict.fromkeys([*model["lines"], *lines]):
        plain = re.sub(f"_({'|'.join(Mode)})$", "", name)
        if name not in lines and name != plain and plain in examples:
            continue
        example, key = examples.get(name, examples.get(plain)), f"lines.{name}"
        known = [set(SLOT.findall(text)) for text in _counts(example)["other"] if isinstance(text, str)]
        if known:
            cure = f'Write text like {_shown(example)}, a list of variants, or a table of counts with "other"'
            kind = described(_Variants | dict[str, _Variants], cure)
        elif example:
            # A speech is a list of sentences, and has no slots.
            kind = _shape({}, {name: example}, inner=True)[name]
        else:
            kind = described(str | list | dict, "Remove it")
        if wrong := fault(lines.get(name), kind):
            yield key, wrong
        elif known:
            needed = set.intersection(*known) if name in examples else set()
            yield from _line(key, lines[name], needed, set(SLOT.findall(str([example, examples.get(plain)]))))


def _line(key: str, entry: Any, needed: set[str], offered: set[str]) -> Iterator[Fault]:
    if "other" not in (counts := _counts(entry)):
        yield key, 'lacks "other". Add it, for every count that is not listed'
    for count, texts in counts.items():
        for text in texts:
            yield from _filled(key, text, needed if count == "other" else set(), offered)


def _counts(entry: Any) -> dict[str, list[Any]]:
    """A line in its fullest form: the variants for each count."""
    counts = entry if isinstance(entry, dict) else {"other": entry}
    return {count: texts if isinstance(texts, list) else [texts] for count, texts in counts.items()}


def _filled(key: str, text: str, needed: set[str], offered: set[str]) -> Iterator[Fault]:
    slots = set(SLOT.findall(text))
    if slots - offered or re.search("[{}]", SLOT.sub("", text)):
        yield key, f"has braces that nothing fills. Use {_braced(offered) or 'none'} there"
    elif needed - slots:
        yield key, f"lacks {_braced(needed - slots)}. Put that in the text"


def _screens(data: Data, model: Data) -> Iterator[Fault]:
    for name, text in data.items():
        example = model.get(_PLURAL.sub("", name), model.get(name))
        if wrong := fault(text, str):
            yield name, wrong
        elif example is not None:
            offered = set(SLOT.findall(example))
            yield from _filled(name, text, set() if _PLURAL.search(name) else offered, offered)


def _words(data: Data, model: Data) -> Iterable[Fault]:
    whole = {**model, "said_as": {"word": "sound"}}
    given = {key: whole[key] for key in data if key in whole}
    return _like({"rules": [], **data}, given, rules=described(list[tuple[str, str]], _RULE_CURE)) or _sound_rules(data)


def _sound_rules(data: Data) -> Iterator[Fault]:
    for rule in data.get("rules", []):
        try:
            re.sub(rule[0], rule[1], "")
        except (re.error, IndexError) as error:
            yield "rules", f"has {_shown(rule)} ({error}). {_RULE_CURE}"


def _judge(data: Data, model: Data) -> Iterable[Fault]:
    return _like(data, {key: model[key] for key in data if isinstance(model.get(key), str)})


def _braced(slots: set[str]) -> str:
    return ", ".join(f"{{{slot}}}" for slot in sorted(slots))


def _shown(example: Any) -> str:
    text = repr(example)
    return text if len(text) < 90 else f"{text[:80]}…"


Check = Callable[[Data, Data], Iterable[Fault]]
REQUIRED: dict[str, Check] = {
    "language": _language,
    "phrases": _phrases,
    "announcements": _announcements,
    "voice": _like,
}
OPTIONAL: dict[str, Check] = {"screens": _screens, "words": _words, "judge": _judge, "demo": _like}
