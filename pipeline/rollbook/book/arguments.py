"""Hold the arguments of the public methods to their annotations.

A notebook hands over NumPy integers, floats that are whole, and NaN for a missing name. Unchecked, the database would
store some of these as they came, and the rest would fail far from the call.
"""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from rollbook.book.findings import TheoryResult
from rollbook.book.given import Source, is_data, is_session
from rollbook.classes.hand_ins import HandIn
from rollbook.errors import StorageError, UsageError
from rollbook.labs.lab import Lab

Class = TypeVar("Class", bound=type)
LabSpec = str | Path | Lab  # a built-in lab's name, or the path of a lab file
_LARGEST_EXACT_FLOAT = 2**53


def _whole(value: Any) -> int:
    is_whole = isinstance(value, Integral) or (
        isinstance(value, Real) and abs(float(value)) <= _LARGEST_EXACT_FLOAT and float(value).is_integer()
    )
    if is_session(value):
        raise UsageError("Give the session's id here, and not the session itself.")
    if isinstance(value, bool) or not is_whole:
        raise ValueError("a whole number")
    return int(value)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return str(value)


def _flag(value: Any) -> bool:
    if not isinstance(value, Iterable) and str(value) in ("True", "False", "1", "0"):  # "no" would count as true
        return bool(value)
    raise ValueError("True or False")


def _path(value: Any) -> str | Path:
    """Text stays text, since it may be an address, a game's name or an id."""
    if isinstance(value, HandIn):  # one file of a folder or zip, with what the folder said of it
        return cast(Path, value)
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if not isinstance(text, str) or "\0" in text:
        raise ValueError("a path")
    if text == "~" or text.startswith(("~/", "~" + os.sep)):  # and not Excel's ~$lock.xlsx
        return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises if there is no home)
    return text if isinstance(value, str) else Path(text)


def _lab(value: Any) -> LabSpec:
    try:
        return value if isinstance(value, Lab) else _path(value)
    except ValueError:
        raise ValueError("a lab's name or the path of its file") from None


def either(lab: LabSpec | None, game: LabSpec | None) -> LabSpec | None:
    if lab is not None and game is not None:
        raise UsageError("--game is the older name of --lab. Give only one of them.")
    return game if lab is None else lab


def _source(value: Any) -> Source:
    if is_data(value):
        return cast(Source, value)
    if hasattr(value, "ngroups"):
        raise UsageError("Give the table itself, and not its groups. A column of names splits it into sessions.")
    if _is_collection(value):
        if (listed := list(value)) and all(map(is_session, listed)):
            return listed
        raise UsageError("For a list of rolls, give pandas.Series(rolls). For ids or paths, put * in front of it.")
    try:
        return _whole(value) if isinstance(value, Real) else _path(value)
    except ValueError:
        raise ValueError("a session, its id, a path, a table or a mapping of counts") from None


def _instance(kinds: Any, wanted: str) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if not isinstance(value, kinds):
            raise ValueError(wanted)
        return value

    return convert


def _checked_where_read(value: Any) -> Any:
    return value


def _several(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    """One value alone stands for a list of it."""
    return lambda values: tuple(map(convert, values if _is_collection(values) else [values]))


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _choices(hint: Any) -> frozenset[object]:
    """The same for every spelling of one type, with or without None."""
    if get_origin(hint) in (Union, UnionType):
        return frozenset().union(*map(_choices, get_args(hint)))
    if get_origin(hint) is Callable:
        return frozenset([Callable])
    return frozenset([(get_origin(hint), get_args(hint)) if get_args(hint) else hint]) - {NoneType}


_CONVERTERS = {
    _choices(hint): convert
    for hint, convert in [
        (int, _whole),
        (float, _instance(Real, "a number")),
        (str, _text),
        (bool, _flag),
        (str | Path, _path),
        (Source, _source),
        (LabSpec, _lab),
        (Sequence[str], _several(_text)),
        (Sequence[int], _several(_whole)),
        (Callable[..., Any], _instance(Callable, "a function")),
        (TheoryResult, _instance(TheoryResult, "what `theory` returned")),
        (float | str, _checked_where_read),
        (Fraction | float | str, _checked_where_read),
        (str | float | Sequence[int] | Sequence[str], _checked_where_read),
    ]
}


@functools.cache
def converter(owner: Any, name: str) -> tuple[Callable[[Any], Any], bool]:
    """For one annotated name of a function or class, and whether it may be None. A type with no check is an error."""
    # One at a time, since resolving them all would import what this call does not need.
    annotated = SimpleNamespace(__annotations__={name: owner.__annotations__[name]})
    hint = get_type_hints(annotated, vars(sys.modules[owner.__module__]))[name]
    if _choices(hint) not in _CONVERTERS:
        raise TypeError(f"{owner.__qualname__} has no check for `{name}: {hint}`")
    return _CONVERTERS[_choices(hint)], NoneType in get_args(hint)


def checked(flags: type) -> Callable[[Class], Class]:
    """Check the public methods of a class. `flags` is the TypedDict of what their `**` parameter takes."""

    def decorate(cls: Class) -> Class:
        for name, method in list(vars(cls).items()):
            if inspect.isfunction(method) and (name == "__init__" or not name.startswith("_")):
                setattr(cls, name, _checking(method, flags))
        return cls

    return decorate


def _checking(method: Callable[..., Any], flags: type) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = inspect.signature(method).bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            bound.arguments[name] = _parameter(method, bound.signature.parameters[name], value, flags)
        try:
            return method(*bound.args, **bound.kwargs)
        except OSError as error:  # even asking whether a path is a folder can fail
            if error.filename is None:
                raise
            raise StorageError(f"{error.filename} cannot be used: {error.strerror}. Check the path.") from error

    return call


def _parameter(method: Callable[..., Any], parameter: inspect.Parameter, value: Any, flags: type) -> Any:
    if parameter.kind is parameter.VAR_POSITIONAL:
        if converter(method, parameter.name)[0] is not _source and any(map(_is_collection, value)):
            raise UsageError(f"Give `{parameter.name}` one by one. For a list, put * in front of it.")
        return tuple(_convert(method, parameter.name, each) for each in value)
    if parameter.kind is parameter.VAR_KEYWORD:
        if unknown := value.keys() - flags.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        return {name: _convert(flags, name, each) for name, each in value.items()}
    if value is None and parameter.default is not parameter.empty:
        return parameter.default
    return value if parameter.name == "self" else _convert(method, parameter.name, value)


def _convert(owner: Any, name: str, value: Any) -> Any:
    convert, may_be_none = converter(owner, name)
    try:
        return None if value is None and may_be_none else convert(value)
    except ValueError as wanted:
        raise UsageError(f"`{name}` must be {wanted}, not {value!r:.60}.") from None
