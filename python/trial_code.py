"""Reads an installed wheel's Python code and its shipped C++ and CUDA sources, for trial_probe.py."""

from __future__ import annotations

import ast
import fnmatch
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from trial_attempt import OWN_FILES, PLAN, SITE, own_code, owners, place_of

# Folders and modules that are run, copied or studied, and that no user imports.
NOT_FOR_IMPORT = re.compile(
    r"(^|\.)((\w*_)?(tests?|benchmarks?|templates)|test_\w+|unittests|conftest|\w*doctest|testing\.\w+\.\w+"
    r"|examples?|samples|demos|docs?|scripts|setup|__main__)(\.|$)"
)
NATIVE_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl")


class Import(NamedTuple):
    importer: str
    line: int
    module: str
    names: tuple[str, ...]  # After `from module import`.
    is_guarded: bool  # It stands under an `if`, or where its failure is caught.
    is_deferred: bool  # It stands in a function.
    is_for_types: bool = False  # It stands under `if TYPE_CHECKING`, and never runs.


def module_name(path: str) -> str | None:
    parts = path[: -len(".py")].split("/")
    if not path.endswith(".py") or not all(part.isidentifier() for part in parts):
        return None
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


def is_for_import(module: str) -> bool:
    """The name of a top-level package says nothing."""
    top = next((name for name in PLAN["roots"] if f"{module}.".startswith(f"{name}.")), "")
    return not NOT_FOR_IMPORT.search(module[len(top) :])


def imports_in(body: list[ast.stmt], importer: str, package: str, *place: bool) -> Iterator[Import]:
    is_guarded, is_deferred = place
    for node in body:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield Import(importer, node.lineno, alias.name, (), is_guarded, is_deferred)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [base, node.module]))
            names = tuple(alias.name for alias in node.names if alias.name != "*")
            yield Import(importer, node.lineno, module, names, is_guarded, is_deferred)
        elif isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test):
            found = imports_in(node.body + node.orelse, importer, package, True, is_deferred)
            yield from (each._replace(is_for_types=True) for each in found)
        else:
            is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
            is_plain = is_function or isinstance(node, (ast.ClassDef, ast.For, ast.While))
            if isinstance(node, ast.With):
                is_plain = "suppress" not in ast.dump(node.items[0])
            for part in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
                inner = [each for name in ("body", "orelse", "finalbody") for each in getattr(part, name, [])]
                yield from imports_in(
                    inner, importer, package, is_guarded or not is_plain, is_deferred or is_function
                )
            # What follows `if not available: return` is under that condition too.
            if (
                is_deferred
                and isinstance(node, ast.If)
                and isinstance(node.body[-1], (ast.Return, ast.Raise))
            ):
                is_guarded = True


def strings_in(tree: ast.AST) -> Iterator[str]:
    """Those that the code uses, which docstrings are not."""
    unused = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):
            unused.add(node.value)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in unused:
            yield node.value


class Code:
    def __init__(self) -> None:
        self.paths = {name: path for path in PLAN["files"] if (name := module_name(path))}
        self.imports: list[Import] = []
        self.unparsed: dict[str, str] = {}
        self.named_files: set[str] = set()
        for module, path in self.paths.items():
            if is_for_import(module) or module.endswith((".conftest", ".__main__")):
                self.read(module, path)
        self.sites = self.find_sites()
        self.conditional = self.find_conditional()

    def read(self, module: str, path: str) -> None:
        with open(place_of(path), "rb") as file:
            text = file.read()
        oldest = tuple(PLAN["oldest_python"] or sys.version_info[:2])
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                tree = ast.parse(text, path, feature_version=(oldest[0], oldest[1]))
        except (SyntaxError, ValueError) as error:
            self.unparsed[module] = f"under Python {oldest[0]}.{oldest[1]}: {error}"
            return
        package = module if path.endswith("/__init__.py") else module.rpartition(".")[0]
        found = imports_in(tree.body, module, package, False, False)
        self.imports += [each for each in found if each.is_guarded or not module.endswith(".conftest")]
        if re.search(rb"\.(cuh?|h|hpp|cpp|cc|c|py)['\">]", text):
            for string in strings_in(tree):
                self.named_files.update(re.findall(r"[\w.+*-]+\.\w+", string))

    def find_sites(self) -> dict[str, list[Import]]:
        """For each module, the statements outside it that import it, or one under it."""
        sites = defaultdict(list)
        for each in self.imports:
            for name in {each.module, *(f"{each.module}.{name}" for name in each.names)}:
                while name and not f"{each.importer}.".startswith(f"{name}."):
                    sites[name].append(each)
                    name = name.rpartition(".")[0]
        return dict(sites)

    def find_conditional(self) -> set[str]:
        """The modules that the wheel's code imports, but only under some condition."""
        found: set[str] = set()
        while more := {
            name
            for name in self.sites.keys() - found - set(PLAN["packages"])
            if any(not each.is_for_types for each in self.sites[name])
            and all(each.is_guarded or is_within(each.importer, found) for each in self.sites[name])
        }:
            found |= more
        return found

    def is_unused(self, module: str) -> bool:
        """Whether nothing imports it, and there is a sign that nothing is meant to."""
        sites = self.sites.get(module, [])
        if module not in self.paths or not all(each.is_for_types for each in sites):
            return False
        parent = module.rpartition(".")[0]
        is_in_plain_folder = parent not in self.paths and is_within(parent, set(PLAN["packages"]))
        is_read_as_file = os.path.basename(self.paths[module]) in self.named_files - {"__init__.py"}
        return is_in_plain_folder or is_read_as_file or (bool(sites) and "._" in module)

    def is_conditional(self, module: str) -> bool:
        return is_within(module, self.conditional)

    def defines(self, name: str) -> bool:
        """Whether any of the wheel's code seems to give that name a value."""
        word = re.escape(name)
        return bool(
            re.search(rf"(def|class|as|global) +{word}\b|\b{word} *[:=]|['\"]{word}['\"]", own_code())
        )

    def missing_includes(self) -> Iterator[tuple[str, str]]:
        """Of the sources that are compiled on the user's machine, each with a header that is nowhere."""
        sources = sorted(file for file in OWN_FILES if file.endswith(NATIVE_SOURCES))
        patterns = [name for name in self.named_files if name.startswith("*.cu")]
        queue = [
            file
            for file in sources
            if is_for_import(os.path.relpath(os.path.dirname(file), SITE).replace("/", "."))
            and (
                os.path.basename(file) in self.named_files
                or any(fnmatch.fnmatch(file, pattern) for pattern in patterns)
                or (file.endswith(".cu") and not PLAN["has_kernels"])
            )
        ]
        by_name = defaultdict(list)
        for file in {*owners(), *OWN_FILES} if queue else []:
            by_name[os.path.basename(file)].append(file)
        seen = set(queue)
        for file in queue:
            for header in quoted_includes(file):
                beside = os.path.normpath(os.path.join(os.path.dirname(file), header))
                tail = "/" + re.sub(r"^(\.\./)+", "", os.path.normpath(header))
                found = [each for each in by_name[os.path.basename(header)] if each.endswith(tail)]
                found = [beside] if beside in OWN_FILES else found
                if not found:
                    yield os.path.relpath(file, SITE), header
                elif len(found) == 1 and found[0] in OWN_FILES and found[0] not in seen:
                    seen.add(found[0])
                    queue.append(found[0])


def is_within(module: str, packages: set[str]) -> bool:
    while module and module not in packages:
        module = module.rpartition(".")[0]
    return bool(module)


def quoted_includes(file: str) -> Iterator[str]:
    """Those under no condition but an include guard."""
    with open(file, encoding="latin-1") as source:
        text = re.sub(r"//[^\n]*|/\*.*?\*/", " ", source.read(), flags=re.S)
    directives = re.findall(r"^[ \t]*#[ \t]*(\w+)[ \t]*(.*)", text, re.M)
    conditions = []
    for index, (name, rest) in enumerate(directives):
        if name.startswith("if"):
            following = directives[index + 1 : index + 2]
            defined = following[0][1].split()[:1] if following and following[0][0] == "define" else []
            conditions.append(not (defined and re.findall(r"\w+", rest)[-1:] == defined))
        elif name in ("else", "elif") and conditions:
            conditions[-1] = True
        elif name == "endif":
            del conditions[-1:]
        elif name == "include" and not any(conditions) and (header := re.match(r'"([^"]+)"', rest)):
            yield header[1]
