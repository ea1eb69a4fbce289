"""What the kernel is handed to search with. Nothing that these propose is taken on trust."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from theorems.kernel.case import Case
from theorems.kernel.rewriting import Matcher
from theorems.language.terms import Formula


@dataclass(frozen=True)
class Proposers:
    #: Tries to close a case through its own methods, and otherwise says what is left over.
    close: Callable[[Case], str]
    match: Matcher
    #: Whether a fact is worth trying on the condition of a division, a logarithm or a root.
    may_give_a_sign: Callable[[Formula], bool]
