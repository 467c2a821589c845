"""JSON and JSON Lines, with the file and line in every error."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources.abc import Traversable
from itertools import chain
from typing import IO, Any

from ..errors import ArgraphError, MissingExtraError
from .text import decode, read_text

MAX_DEPTH = 100
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place, such as a file and line, before the message of an error in the block."""
    try:
        yield
    except MissingExtraError:
        raise
    except ArgraphError as error:
        raise ArgraphError(f"{place}: {error}") from None


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Report a missing or mistyped field, met inside the block, as bad input."""
    try:
        yield
    except ArgraphError:
        raise
    except KeyError as error:
        raise ArgraphError(f"This is not {what}: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise ArgraphError(f"This is not {what} ({error}).") from None


def read_records(stream: IO[bytes], name: object) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines stream as it arrives, after its place: "NAME, line N"."""
    for number, line in enumerate(_lines(stream), 1):
        place = f"{name}, line {number}"
        text = decode(line, place).strip()
        if text:
            with located(place):
                record = parse_object(text)
            yield place, record


def read_object(file: Traversable) -> dict[str, Any]:
    """The one object of a JSON file."""
    text = read_text(file)
    with located(file):
        return parse_object(text)


def parse_object(text: str) -> dict[str, Any]:
    too_deep = ArgraphError(f"The JSON is nested more than {MAX_DEPTH} deep.")
    try:
        value = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ArgraphError(
            f"This is not valid JSON ({error.msg}: {line}column {error.colno})."
        ) from None
    except ValueError:
        raise ArgraphError("The JSON holds a number with too many digits.") from None
    if not isinstance(value, dict):
        raise ArgraphError("Expected a JSON object, {...}.")
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        values = chain.from_iterable(v.values() if isinstance(v, dict) else v for v in level)
        if not (level := [v for v in values if isinstance(v, dict | list)]):
            break
    else:
        raise too_deep
    if _SURROGATE.search(text) and re.search("[\ud800-\udfff]", dumps(value)):
        raise ArgraphError("A string holds half a character (a lone surrogate, such as \\ud83d).")
    return value


def dumps(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _lines(stream: IO[bytes]) -> Iterable[bytes]:
    first = stream.readline()
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # no byte marks a line's end
        return io.BytesIO(decode(first + stream.read()).encode())
    return chain([first], stream)
