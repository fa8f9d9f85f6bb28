"""Reading a pack's wordings.txt, as (kind, line)."""

from voice_game.language.pack import Pack


def read_lines(pack: Pack) -> list[tuple[str, str]]:
    lines, kind = [], ""
    for line in map(str.strip, (pack.folder / "wordings.txt").read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            lines.append((kind, line))
    return lines
