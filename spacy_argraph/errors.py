"""Errors whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class ArgraphError(ValueError):
    """Bad input or bad settings. The command line prints the message with no traceback."""


class MissingExtraError(ArgraphError, ImportError):
    """A feature needs an optional dependency that is not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into one sentence with the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{feature} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in the spacy-argraph folder.'
        ) from error
