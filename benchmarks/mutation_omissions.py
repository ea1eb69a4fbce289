"""Mutants that leave something out: a condition, a statement, a member, or one side of a union."""

import ast

#: Their arguments are conditions or conclusions, of which one can be forgotten.
CONNECTIVES = {"And", "Or"}
OTHER_QUANTIFIER = {"any": "all", "all": "any"}


def _is_for_its_effect(statement):
    return isinstance(statement, ast.AugAssign) or (
        isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Constant)
    )


def omissions(node):
    """Parts of the node, each with the code that takes its place."""
    match node:
        case ast.BoolOp(op, values):
            yield from ((value, str(isinstance(op, ast.And))) for value in values)
        case ast.If(test) | ast.IfExp(test):
            yield from ((test, "True"), (test, "False"))
        case ast.comprehension(ifs=tests):
            yield from ((test, "True") for test in tests)
        case ast.match_case(guard=ast.expr() as guard):
            yield guard, "True"
        case ast.BinOp(left, ast.BitOr(), right):
            yield from ((node, ast.unparse(side)) for side in (left, right))
        case ast.List(members, ast.Load()) | ast.Set(members):
            yield from ((member, "*()") for member in members)
        case ast.Call(ast.Name(name), members) if name in CONNECTIVES:
            yield from ((member, "*()") for member in members)
        case ast.Call(ast.Name(name) as quantifier) if name in OTHER_QUANTIFIER:
            yield quantifier, OTHER_QUANTIFIER[name]
        case ast.stmt() if _is_for_its_effect(node):
            yield node, "pass"


def replaced(source, node, code):
    """All lines keep their numbers."""
    lines, breaks = (
        source.encode().splitlines(keepends=True),
        "\n" * (node.end_lineno - node.lineno),
    )
    start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
    end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
    new = code + breaks if code in ("pass", "*()") else f"({code}{breaks})"
    return (source.encode()[:start] + new.encode() + source.encode()[end:]).decode()
