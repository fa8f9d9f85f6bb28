"""Checking what users wrote against msgspec types. A fault names its key and its cure, and never quotes the value."""

from collections.abc import Container, Iterator, Mapping
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from voice_game.errors import UserError

# A key, and what is wrong with it with the cure.
Fault = tuple[str, str]
# The type of each key, or the shape of the table under it.
Shape = Mapping[str, Any]
_CURES = {str: "Write it as text in quotes", bool: "Write true or false", dict: "Write it as a [table]"}


def described(kind: Any, cure: str, **limits: Any) -> Any:
    """`kind` within msgspec's `limits`, with what to tell a user who wrote something else."""
    return Annotated[kind, msgspec.Meta(description=cure, **limits)]


def faults(data: Mapping[str, Any], shape: Shape, optional: Container[str] = (), at: str = "") -> Iterator[Fault]:
    """Key by key, since msgspec stops at its first error. Keys that `shape` lacks are let be."""
    for name, kind in shape.items():
        key, value = at + name, data.get(name)
        if value is None and key in optional:
            continue
        table = isinstance(kind, dict)
        if table and isinstance(value, dict):
            yield from faults(value, kind, optional, f"{key}.")
        elif found := fault(value, dict if table else kind):
            yield key, found


def fault(value: object, kind: Any) -> str:
    """Empty if `value` is of that kind."""
    try:
        msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        state = "missing" if value is None else "empty" if "length >= 1" in str(error) else "not valid"
        return f"is {state}. {_cure(kind)}"
    return ""


def require(data: Mapping[str, Any], shape: Shape, optional: Container[str] = ()) -> None:
    for key, found in faults(data, shape, optional):
        raise UserError(f'"{key}" {found}.')


def _cure(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"The choices are {', '.join(get_args(kind))}"
    return str(get_args(kind)[-1].description) if get_origin(kind) is Annotated else _CURES[kind]
