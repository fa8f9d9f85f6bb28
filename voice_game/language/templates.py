"""The templates of phrases.toml: [optional], (one|other) and <rule>."""

import re
from collections.abc import Iterator, Mapping

Pattern = tuple[str, ...]
# Limits on one template, with its rules written out.
MAX_CHARACTERS = 1000
MAX_PATTERNS = 2000
_MAX_NESTING = 10
SLOT = re.compile(r"\{(\w+)\}")
_RULE = re.compile(r"<(\w+)>")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def patterns(template: str, rules: Mapping[str, str]) -> list[Pattern]:
    """Every sequence of words that a template allows. A ValueError says what is wrong, and how to mend it."""
    found: dict[Pattern, None] = {}
    for tried, text in enumerate(_choices(_written_out(template, rules))):
        # Nested choices reach the same pattern by several ways.
        if len(found) >= MAX_PATTERNS or tried >= 20 * MAX_PATTERNS:
            raise ValueError(f"allows more than {MAX_PATTERNS} phrases. Give it fewer choices")
        if re.search(r"[()\[\]|<>]", text):
            raise ValueError("has a bracket or a | out of place. Close each bracket, and keep each | inside one")
        found[tuple(text.split())] = None
    return list(found)


def _written_out(template: str, rules: Mapping[str, str]) -> str:
    for _ in range(_MAX_NESTING):
        if len(template) > MAX_CHARACTERS:
            break
        if not (used := _RULE.findall(template)):
            return template
        if missing := [name for name in used if name not in rules]:
            raise ValueError(f"uses <{missing[0]}>. Add that under [rules]")
        template = _RULE.sub(lambda rule: rules[rule[1]], template)
    raise ValueError(f"has a rule that uses itself, or is longer than {MAX_CHARACTERS} characters. Shorten it")


def _choices(template: str) -> Iterator[str]:
    choice = _CHOICE.search(template)
    if not choice:
        yield template
        return
    for option in choice[1].split("|") if choice[2] is None else ["", *choice[2].split("|")]:
        yield from _choices(template[: choice.start()] + option + template[choice.end() :])
