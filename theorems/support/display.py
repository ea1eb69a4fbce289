"""Lets an object print itself through a renderer that a higher layer has registered."""

from __future__ import annotations

from functools import cache
from pkgutil import resolve_name
from typing import Any

_RENDERERS: dict[str, str] = {}
_imported = cache(resolve_name)


def register(module: str, *functions: str) -> None:
    """They are given by name and imported on first use, so that the command starts at once."""
    _RENDERERS.update({function: f"{module}:{function}" for function in functions})


def rendered(renderer: str, /, *things: object, **options: object) -> Any:
    return _imported(_RENDERERS[renderer])(*things, **options)
