"""Finds the code that decided on a failure: the test above a `raise`, or else the failing statement."""

from __future__ import annotations

import ast
import traceback
from typing import NamedTuple

from trial_attempt import is_own


class Guard(NamedTuple):
    file: str
    line: int  # Where the decision begins.
    text: str


def path_to(node: ast.AST, line: int) -> list[tuple[ast.stmt, ast.stmt | None]]:
    """The statements around a line, the outermost first, each with the one before it."""
    for part in [node, *getattr(node, "handlers", [])]:
        for name in ("body", "orelse", "finalbody"):
            block = getattr(part, name, [])
            for before, statement in zip([None, *block], block):
                if statement.lineno <= line <= statement.end_lineno:
                    return [(statement, before), *path_to(statement, line)]
    return []


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def guard_at(file: str, line: int) -> Guard | None:
    """None for a `raise` under no condition, which its caller has decided on."""
    with open(file, "rb") as source:
        path = path_to(ast.parse(source.read()), line)
    is_raise = bool(path) and isinstance(path[-1][0], ast.Raise)
    for statement, before in reversed(path):
        if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef)) and is_raise:
            break
        deciding: list[ast.AST] = [statement]
        if isinstance(statement, (ast.If, ast.Assert)):
            deciding = [statement.test]
        elif isinstance(statement, ast.Try):
            deciding = list(statement.body)
        elif is_raise or is_exit_call(statement):
            continue
        first = statement.lineno
        # As in `status = probe()`, and then `if status:`.
        if isinstance(before, ast.Assign) and names_in(before.targets[0]) & names_in(deciding[0]):
            first, deciding = before.lineno, [before, *deciding]
        return Guard(file, first, " ".join(map(ast.dump, deciding)))
    return None


def is_exit_call(statement: ast.stmt) -> bool:
    call = getattr(statement, "value", None)
    return isinstance(call, ast.Call) and "exit'" in ast.dump(call.func)


def is_unconditional(error: BaseException) -> bool:
    """Whether a module of the wheel raised it, or exited, under no condition at all."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    if not is_own(frame.f_code.co_filename):
        return False
    with open(frame.f_code.co_filename, "rb") as source:
        path = path_to(ast.parse(source.read()), line)
    return len(path) == 1 and (isinstance(path[0][0], ast.Raise) or is_exit_call(path[0][0]))


def guard_of(error: BaseException) -> Guard | None:
    """The innermost in the wheel's own code."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_own(frame.f_code.co_filename) and (guard := guard_at(frame.f_code.co_filename, line)):
            return guard
    return None
