"""The mutants of some files, in a seeded order."""

import ast
import hashlib
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.operators.provider import OperatorProvider
from mutation_omissions import omissions, replaced

#: In place of arithmetic these only crash, which would flatter the score.
BIT_OPERATORS = ("_RShift", "_LShift", "_BitOr", "_BitAnd", "_BitXor")
#: In place of a comparison of values, these are either the same or never true.
IDENTITY = ("_Is", "_IsNot")


@dataclass(frozen=True)
class Mutant:
    #: It depends on the line's text, so that a label outlives changes elsewhere in the file.
    id: str
    path: str
    line: int
    #: The lines of the statement; of a compound statement, those before its body.
    span: range
    source: str

    def __str__(self):
        return (
            f"{self.id} {self.path}:{self.line}: {self.source.splitlines()[self.line - 1].strip()}"
        )


def operators():
    provider = OperatorProvider()
    for name in provider:
        is_skipped = any(
            name.endswith(family) and f"_{name.split('_')[1]}" not in family
            for family in (BIT_OPERATORS, IDENTITY)
        )
        if not is_skipped and not provider[name].arguments():
            yield name, provider[name]()


@cache
def annotations_in(tree):
    hints = (getattr(n, field, None) for n in ast.walk(tree) for field in ("annotation", "returns"))
    return [((h.lineno, h.col_offset), (h.end_lineno, h.end_col_offset)) for h in hints if h]


def compiles(source):
    try:
        return bool(compile(source, "mutant", "exec"))
    except SyntaxError:
        return False


@cache
def span_of(tree, line):
    around = [
        n for n in ast.walk(tree) if isinstance(n, ast.stmt) and n.lineno <= line <= n.end_lineno
    ]
    if not around:
        return range(line, line + 1)
    statement = max(around, key=lambda node: node.lineno)
    inner = (n.lineno for n in ast.walk(statement) if isinstance(n, ast.stmt))
    end = min((start for start in inner if start > line), default=statement.end_lineno + 1)
    return range(statement.lineno, end)


def _by_cosmic_ray(source):
    """Of each mutant: its kind, its position, and a function that makes its source."""
    nodes = list(ast_nodes(get_ast(source)))
    for name, operator in operators():
        for node in nodes:
            for index, (position, _) in enumerate(operator.mutation_positions(node)):
                yield name, position, partial(mutated, source, operator, node, index)


def _by_omission(source):
    for node in ast.walk(ast.parse(source)):
        for part, code in omissions(node):
            yield code, (part.lineno, part.col_offset), partial(replaced, source, part, code)


MAKERS = {"changes": _by_cosmic_ray, "omissions": _by_omission}


def candidates(source, path, maker):
    lines, seen = source.splitlines(), Counter()
    for name, position, make in MAKERS[maker](source):
        key = path, name, lines[position[0] - 1].strip()
        seen[key] += 1
        yield _digest(*key, seen[key]), path, position, make


def mutated(source, operator, node, index):
    """The source with the node's text replaced. Parsing it anew for each mutant would be slow."""
    lines, (line, column) = source.splitlines(keepends=True), node.end_pos
    end = sum(map(len, lines[: line - 1])) + column
    new = operator.mutate(deepcopy(node, {id(node.parent): node.parent}), index)
    return source[: end - len(node.get_code())] + (new.get_code() if new else "") + source[end:]


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def population(root, paths, seed, maker):
    """Every mutant, in the seed's order, but those of annotations and those that do not compile."""
    sources = {path: (root / path).read_text("utf-8") for path in paths}
    trees = {path: ast.parse(source) for path, source in sources.items()}
    found = [candidate for path in paths for candidate in candidates(sources[path], path, maker)]
    found.sort(key=lambda candidate: _digest(seed, candidate[0]))
    for id, path, position, make in found:
        if any(start <= position < end for start, end in annotations_in(trees[path])):
            continue
        if compiles(source := make()):
            yield Mutant(id, path, position[0], span_of(trees[path], position[0]), source)
