"""What a language pack must hold. No key is listed here: a pack is compared with a model pack, which is complete."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from voice_game.game.moves import Mode
from voice_game.language.templates import Pattern, patterns
from voice_game.storage.settings import CHOICES
from voice_game.text import squash

Data = Mapping[str, Any]
# A key, and what is wrong with it with the cure.
Fault = tuple[str, str]
# Tables whose keys each language chooses.
_OPEN = {"letters", "rules", "stock", "said_as", "optional_intents"}
_SLOT = re.compile(r"\{(\w+)\}")
_PLURAL = re.compile(r"_(zero|one|two|few|many)$")


def _language(data: Data, model: Data) -> Iterator[Fault]:
    yield from _shaped({"vosk_model": "", **data}, model) or _codes(data)


def _codes(data: Data) -> Iterator[Fault]:
    engines = [name for name in CHOICES["engine"] if name != "auto"]
    if not re.fullmatch("[a-z]{2,3}", data["code"]):
        yield "code", "is not an ISO 639 code. Write its two or three small letters"
    if not set(data["engines"]) <= set(engines):
        yield "engines", f"names an unknown engine. Choose among {', '.join(engines)}"


def _phrases(data: Data, model: Data) -> Iterator[Fault]:
    data = {"clue_context": "", "optional_intents": {}, **data}
    yield from _shaped(data, model) or _grammar(data, model)


def _grammar(data: Data, model: Data) -> Iterator[Fault]:
    for table, valid in (("numbers", "numbers"), ("ordinals", "ordinals"), ("stock", "numbers")):
        keys = [key for key in model[valid] if key.isdigit() or table != "stock"]
        for key in data[table].keys() - keys:
            yield f"{table}.{key}", f"is not one of {', '.join(keys)}. Remove it"
    if any(len(pair) != 2 for pair in data["plurals"]):
        yield "plurals", 'is not a list of pairs. Write each as ["ending", "its plural"]'
    names = {f"{table}.{key}": names for table in ("numbers", "ordinals") for key, names in data[table].items()}
    for key, words in (names | {key: data[key] for key in ("before", "after", "hedges", "doubts")}).items():
        if not all(map(squash, words)):
            yield key, "has an entry with no letters. Remove it"
    for intent in model["challenges"]:
        for text in data["challenges"][intent]:
            yield from _filled(f"challenges.{intent}", text, {"card"}, {"card"})
    yield from _filled("context", data["context"], {"cards"}, {"cards"})
    own = data["optional_intents"] | data["intents"]
    for intent, examples in (model["intents"] | model["optional_intents"]).items():
        allowed = [_slots_of(pattern) for example in examples for pattern in patterns(example, model["rules"])]
        for n, template in enumerate(own.get(intent, ())):
            try:
                _check_patterns(patterns(template, data["rules"]), allowed, shown=n == 0)
            except ValueError as error:
                yield f"intents.{intent}", f'has "{template[:80]}", which {error}'


def _check_patterns(found: list[Pattern], allowed: list[list[str]], shown: bool) -> None:
    for pattern in found:
        if not pattern or not all(_SLOT.fullmatch(item) or squash(item) for item in pattern):
            raise ValueError("allows a phrase or a word with no letters. Remove that choice")
        if any("{" in item or "}" in item for item in pattern if not _SLOT.fullmatch(item)):
            raise ValueError("has a brace inside a word. Put a space on each side of a slot")
        if _slots_of(pattern) not in allowed:
            ways = dict.fromkeys(" ".join(slots) or "no slot" for slots in allowed)
            raise ValueError(f"has the wrong slots. Give each phrase {', or '.join(ways)}")
    if shown and _slots_of(found[0]) != allowed[0]:
        raise ValueError(f"is the one that help shows. Put first a phrase with {' '.join(allowed[0]) or 'no slot'}")


def _slots_of(pattern: Pattern) -> list[str]:
    return sorted(filter(_SLOT.fullmatch, pattern))


def _announcements(data: Data, model: Data) -> Iterator[Fault]:
    data = {"optional_lines": {}, **data}
    yield from _shaped(data, {**model, "identities": {}, "lines": {}, "optional_lines": {}}) or _lines(data, model)


def _lines(data: Data, model: Data) -> Iterator[Fault]:
    for name in model["identities"]:
        if not _variants(data["identities"].get(name)):
            yield f"identities.{name}", "is missing or is not text. Write it in quotes, or as a list of variants"
    lines, examples = data["optional_lines"] | data["lines"], model["optional_lines"] | model["lines"]
    for name in dict.fromkeys([*model["lines"], *lines]):
        plain = re.sub(f"_({'|'.join(Mode)})$", "", name)
        example = examples.get(name, examples.get(plain))
        if name not in lines and (name == plain or plain not in examples):
            yield f"lines.{name}", f"is missing. Add your own words for {_shown(example)}"
        elif name in lines and example is None and not isinstance(lines[name], str | list | dict):
            yield f"lines.{name}", "is not a line. Remove it"
        elif name in lines and example is not None:
            known = [set(_SLOT.findall(text)) for text in _variants(_usual(example))]
            offered = set(_SLOT.findall(str([example, examples.get(plain)])))
            needed = set.intersection(*known) if known and name in examples else set()
            # A speech is a list of sentences, and has no slots.
            faults = _line(lines[name], needed, offered) if known else _misshapen(lines[name], example, "")
            yield from ((f"lines.{name}", fault) for _, fault in faults)


def _line(entry: Any, needed: set[str], offered: set[str]) -> Iterator[Fault]:
    counts = entry if isinstance(entry, dict) else {"other": entry}
    if "other" not in counts or not all(map(_variants, counts.values())):
        yield "", 'is not a line. Write text in quotes, a list of variants, or a table of counts with "other"'
        return
    for count, texts in counts.items():
        for text in _variants(texts):
            yield from _filled("", text, needed if count == "other" else set(), offered)


def _usual(entry: Any) -> Any:
    return entry["other"] if isinstance(entry, dict) else entry


def _variants(entry: Any) -> list[str]:
    """Empty unless `entry` is text, or a list of texts."""
    texts = entry if isinstance(entry, list) else [entry]
    return texts if all(isinstance(text, str) for text in texts) else []


def _filled(key: str, text: str, needed: set[str], offered: set[str]) -> Iterator[Fault]:
    slots = set(_SLOT.findall(text))
    if slots - offered or re.search("[{}]", _SLOT.sub("", text)):
        yield key, f"has braces that nothing fills. Use {_braced(offered) or 'none'} there"
    elif needed - slots:
        yield key, f"lacks {_braced(needed - slots)}. Put that in the text"


def _screens(data: Data, model: Data) -> Iterator[Fault]:
    for name, text in data.items():
        example = model.get(_PLURAL.sub("", name), model.get(name))
        if not isinstance(text, str):
            yield name, "is not text. Put it in quotes"
        elif example is not None:
            offered = set(_SLOT.findall(example))
            yield from _filled(name, text, set() if _PLURAL.search(name) else offered, offered)


def _words(data: Data, model: Data) -> Iterator[Fault]:
    whole = {**model, "said_as": {"word": "sound"}}
    yield from _shaped(data, {key: whole[key] for key in data if key in whole}) or _sound_rules(data)


def _sound_rules(data: Data) -> Iterator[Fault]:
    for rule in data.get("rules", []):
        try:
            pattern, sound = rule
            re.sub(pattern, sound, "")
        except (re.error, ValueError, IndexError) as error:
            yield "rules", f'has {_shown(rule)} ({error}). Write each as ["regular expression", "sound"]'


def _judge(data: Data, model: Data) -> list[Fault]:
    return _shaped(data, {key: model[key] for key in data if isinstance(model.get(key), str)})


def _shaped(data: Data, model: Data) -> list[Fault]:
    """Where `data` lacks a key of `model`, or has another kind of value."""
    return list(_misshapen(data, model, ""))


def _misshapen(value: Any, example: Any, key: str) -> Iterator[Fault]:
    if type(value) is not type(example) and (type(value), type(example)) != (int, float):
        yield key, f"is the wrong kind of value. Write it like {_shown(example)}"
    elif isinstance(example, list):
        # A list inside a table names something; one at the top of a file only adds to what is understood.
        if not value and ("." in key or key in ("engines", "")):
            yield key, f"is empty. Write it like {_shown(example)}"
        for item in value:
            yield from _misshapen(item, example[0] if example else "", key)
    elif isinstance(example, dict):
        for name, part in (dict.fromkeys(value, next(iter(example.values()))) if key in _OPEN else example).items():
            inner = f"{key}.{name}".lstrip(".")
            if name in value:
                yield from _misshapen(value[name], part, inner)
            else:
                yield inner, f"is missing. Add your own, like {_shown(part)}"


def _braced(slots: set[str]) -> str:
    return ", ".join(f"{{{slot}}}" for slot in sorted(slots))


def _shown(example: Any) -> str:
    text = repr(example)
    return "a [table]" if isinstance(example, dict) else text if len(text) < 90 else f"{text[:80]}…"


Check = Callable[[Data, Data], Iterator[Fault] | list[Fault]]
REQUIRED: dict[str, Check] = {
    "language": _language,
    "phrases": _phrases,
    "announcements": _announcements,
    "voice": _shaped,
}
OPTIONAL: dict[str, Check] = {"screens": _screens, "words": _words, "judge": _judge, "demo": _shaped}
