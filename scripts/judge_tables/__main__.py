"""Write a pack's judge-words.tsv.gz and judge-phrases.txt."""

import argparse
import gzip
import math
import re
from pathlib import Path

from scripts.judge_tables import english, french
from scripts.judge_tables.linker import Linker
from scripts.judge_tables.source import Source, plain
from voice_game.language.judge.dictionary import PHRASES, TABLE, Entry, Kind
from voice_game.language.pack import Pack, find
from voice_game.text import loose_squash

READERS = {"en": english.read, "fr": french.read}
# Words that no dictionary has (brands, characters, slang) count as real down to this frequency.
RAREST_SEEN = 1e-7
# Each costs the recogniser time, and is one more thing to mishear.
MAX_COMPOUNDS, MAX_NAMES = 5500, 2500
MAX_PHRASE_WORDS = 4
# Uses past this many tell no more about how well a phrase is known.
MAX_USES = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=READERS)
    parser.add_argument("packages", type=Path, help="the folder that the data packages were installed into")
    arguments = parser.parse_args()
    write(READERS[arguments.language](arguments.packages), find(arguments.language))


def write(source: Source, pack: Pack) -> None:
    options = pack.read("judge")["compile"]
    source.kinds |= dict.fromkeys(options["not_acronyms"].split(), Kind.WORD)
    linker = Linker(source, pack)
    known = {plain(word) for word in source.kinds}
    for word, frequency in linker.frequencies.items():
        if frequency >= RAREST_SEEN and word.isalpha() and plain(word) not in known:
            source.kinds[word] = Kind.SEEN
    phrases = _ranked(source, linker, [name.strip() for name in options["phrases"].split(",")])
    entries = {Entry(word, kind, tuple(linker.links(word))) for word, kind in source.kinds.items()}
    entries |= {Entry(phrase.lower(), Kind.NAME if phrase[0].isupper() else Kind.WORD) for phrase in phrases}
    ordered = sorted(entries, key=lambda e: (loose_squash(e.word), -linker.frequencies.get(e.word, 0), e.word, e.kind))
    rows = "".join(f"{entry.row()}\n" for entry in ordered if loose_squash(entry.word))
    (pack.folder / TABLE).write_bytes(gzip.compress(rows.encode(), mtime=0))
    spoken = {plain(phrase): phrase for phrase in reversed(phrases)}
    distinct = [phrase for phrase in phrases if spoken[plain(phrase)] == phrase]
    names = [phrase for phrase in distinct if phrase[0].isupper()][:MAX_NAMES]
    kept = {*names, *[phrase for phrase in distinct if phrase[0].islower()][:MAX_COMPOUNDS]}
    (pack.folder / PHRASES).write_text("".join(f"{p}\n" for p in distinct if p in kept), encoding="utf-8")
    print(f"{pack.name}: {len(entries)} entries, {len(kept)} clues of several words")


def _ranked(source: Source, linker: Linker, famous: list[str]) -> list[str]:
    """No list gives a phrase's frequency. It shows in its use in definitions, and in being written as one word."""
    scores = {}
    for phrase, count in (source.phrases | dict.fromkeys(famous, MAX_USES)).items():
        words = re.split("[ '-]", phrase.lower())
        rarest = min(linker.frequencies.get(word, 0) for word in words)
        spelled_out = all(map(str.isalpha, words)) and max(map(len, words)) > 1
        if 1 < len(words) <= MAX_PHRASE_WORDS and spelled_out and rarest >= RAREST_SEEN:
            joined = "".join(words)
            # After a short prefix, a hyphen is only an odd way to write one word.
            if len(words[0]) == 2 and "-" in phrase and source.kinds.get(joined) is Kind.WORD and not count:
                continue
            closed = min(linker.frequencies.get(joined, 0) / 1e-8, MAX_USES)
            known = 3 * (phrase in famous) + 1.5 * (phrase in source.things)
            scores[phrase] = (
                known + 2 * math.log1p(min(count, MAX_USES)) + 2 * math.log1p(closed) + math.log(min(rarest, 3e-5))
            )
    return sorted(scores, key=lambda phrase: (-scores[phrase], phrase))


if __name__ == "__main__":
    main()
