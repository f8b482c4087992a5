"""Reads an installed wheel's Python code and its shipped C++ and CUDA sources, for trial_probe.py."""

from __future__ import annotations

import ast
import contextlib
import fnmatch
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from trial_attempt import OWN_FILES, PLAN, SITE, own_code, owners, place_of

# Folders and modules that are run, copied or studied, and that no user imports.
NOT_FOR_IMPORT = re.compile(
    r"(^|\.)((\w*_)?(tests?|benchmarks?)|(\w*_)?templates\.\w+|test_\w+|unittests|conftest|\w*doctest|testing\.\w+\.\w+"
    r"|examples?|samples|demos|docs?|scripts|setup|__main__)(\.|$)"
)
NATIVE_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl")


# In the dump of a test: it asks which system or which Python this is.
ABOUT_SYSTEM = re.compile(
    r"(id|attr)='(\w*platform|\w*version_info|_?(is_)?win(32|dows)?)'|id='os'[^']*'name'", re.I
)


class Import(NamedTuple):
    """A statement, or its place alone."""

    importer: str
    path: str
    line: int = 0
    module: str = ""
    names: tuple[str, ...] = ()  # After `from module import`.
    function: str = ""  # The outermost that it stands in.
    is_under_if: bool = False
    is_caught: bool = False  # Its failure is.
    is_for_system: bool = False  # An `if` above it asks for the system or the Python.
    is_for_types: bool = False  # It stands under `if TYPE_CHECKING`, and never runs.

    @property
    def is_guarded(self) -> bool:
        return self.is_under_if or self.is_caught


def module_name(path: str) -> str | None:
    parts = path[: -len(".py")].split("/")
    if not path.endswith(".py") or not all(part.isidentifier() for part in parts):
        return None
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


def is_for_import(module: str) -> bool:
    """The name of a top-level package says nothing."""
    top = next((name for name in PLAN["roots"] if f"{module}.".startswith(f"{name}.")), "")
    return not NOT_FOR_IMPORT.search(module[len(top) :])


def catches(node: ast.stmt, place: Import) -> bool:
    """A module that raises again at once has only reworded its failure."""
    if isinstance(node, ast.With):
        return "suppress" in ast.dump(node.items[0])
    handlers = getattr(node, "handlers", [])
    return any(place.function or not isinstance(handler.body[-1], ast.Raise) for handler in handlers)


def place_inside(node: ast.stmt, place: Import) -> Import:
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return place._replace(function=place.function or node.name)
    if isinstance(node, ast.If) or hasattr(node, "cases"):
        test = ast.dump(getattr(node, "test", None) or node.subject)  # type: ignore[attr-defined]
        return place._replace(
            is_under_if=True,
            is_for_system=place.is_for_system or bool(ABOUT_SYSTEM.search(test)),
            is_for_types=place.is_for_types or "TYPE_CHECKING" in test,
        )
    return place._replace(is_caught=True) if catches(node, place) else place


def module_imported_by(node: ast.stmt) -> str | None:
    """In `import_module("a.b")`, if that is the statement's whole value."""
    call = getattr(node, "value", None)
    if not isinstance(call, ast.Call) or len(call.args) != 1 or call.keywords:
        return None
    is_import = "import_module" in (getattr(call.func, "id", ""), getattr(call.func, "attr", ""))
    name = call.args[0].value if isinstance(call.args[0], ast.Constant) else None
    return name if is_import and isinstance(name, str) else None


def imports_in(body: list[ast.stmt], package: str, place: Import) -> Iterator[Import]:
    for node in body:
        if isinstance(node, ast.Import):
            yield from (place._replace(line=node.lineno, module=alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            names = tuple(alias.name for alias in node.names if alias.name != "*")
            yield place._replace(
                line=node.lineno, module=".".join(filter(None, [base, node.module])), names=names
            )
        elif module := module_imported_by(node):
            yield place._replace(line=node.lineno, module=module)
        elif hasattr(node, "body") or hasattr(node, "cases"):
            inside = place_inside(node, place)
            for part in [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]:
                inner = [each for name in ("body", "orelse", "finalbody") for each in getattr(part, name, [])]
                yield from imports_in(inner, package, inside)
            # What follows `if not available: return` is under that condition too.
            if (
                place.function
                and isinstance(node, ast.If)
                and isinstance(node.body[-1], (ast.Return, ast.Raise))
            ):
                place = inside._replace(is_for_types=place.is_for_types)


def imports_outside_modules(path: str) -> Iterator[Import]:
    """Those of a script, of a .pth file, and of the entry points that other programs load."""
    is_script, is_pth = path.startswith("/bin/"), path.endswith(".pth") and "/" not in path
    if not (is_script or is_pth or path.endswith(".dist-info/entry_points.txt")):
        return
    with open(place_of(path), encoding="latin-1") as file:
        first = file.readline(4096)
        text = first + file.read() if not is_script or first.startswith("#!") else ""
    if is_script:
        code = text if "python" in first else ""
    else:
        lines, is_command = [], False
        for line in text.splitlines():
            is_command = line.strip().endswith("_scripts]") if line.startswith("[") else is_command
            named = None if is_pth or is_command else re.search(r"= *([\w.]+) *(:|\[|$)", line)
            lines.append(
                line if is_pth and line.startswith("import ") else f"import {named[1]}" if named else ""
            )
        code = "\n".join(lines)
    with contextlib.suppress(SyntaxError, ValueError):
        yield from imports_in(ast.parse(code).body, "", Import("__main__", path))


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
        self.conditional = self.find_conditional(lambda each: each.is_guarded)
        self.for_other_systems = self.find_conditional(lambda each: each.is_for_system and not each.function)
        for path in PLAN["files"]:
            self.imports += imports_outside_modules(path)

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
        found = imports_in(tree.body, package, Import(module, path))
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

    def find_conditional(self, is_guarded: Callable[[Import], bool]) -> set[str]:
        """The modules that the wheel's code imports, but only under such a condition."""
        found: set[str] = set()
        while more := {
            name
            for name in self.sites.keys() - found - set(PLAN["packages"])
            if any(not each.is_for_types for each in self.sites[name])
            and all(
                is_guarded(each) or each.is_for_types or is_within(each.importer, found)
                for each in self.sites[name]
            )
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

    def is_for_other_system(self, module: str) -> bool:
        return is_within(module, self.for_other_systems)

    def imports_of_command(self, module: str, function: str) -> list[str]:
        """What its function always imports."""
        mine = (each for each in self.imports if (each.importer, each.function) == (module, function))
        return [each.module for each in mine if function and not each.is_guarded]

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
