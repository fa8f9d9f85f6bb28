"""Compiling the clue judge's tables from public dictionaries. docs/judge.md gives the command."""
