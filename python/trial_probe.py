"""Imports an installed wheel's modules, opens its binaries and loads its commands, as its users will.

Usage: trial_probe.py PLAN.json. It prints one JSON object for each thing that it saw, and src/3-check/trial/probe.cpp reads
them. It runs under every Python from 3.8 on.

A package is imported once, and each of its modules in a fork of that process. A failure there is then repeated in a
new interpreter, since a fork has none of its parent's threads.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.machinery
import importlib.util
import json
import os
import re
import sys
import warnings
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from trial_attempt import PLAN, SITE, Notes, attempt, in_child, is_own, load, load_target, own_code, owners
from trial_code import Code, Import, is_for_import
from trial_diagnosis import diagnose

if TYPE_CHECKING:
    from trial_attempt import Failure

    Target = dict[str, Any]

# A module that loads this many others stays imported while its siblings are tried. Otherwise each of a
# thousand modules would import the same large dependency again.
HEAVY_IMPORT = 150
SECONDS_FOR_INNER_MODULE = 120


def is_private(module: str) -> bool:
    return "._" in module


def is_inside(module: str) -> bool:
    return any(f"{module}.".startswith(f"{name}.") for name in PLAN["roots"])


def watch_warnings(report: Notes, *, only_native: bool) -> None:
    """Reports those that a user would see, if they come from the wheel's own code."""

    def show(message: object, category: type[Warning], *_: object, **__: object) -> None:
        frame: Any = sys._getframe(1)
        while frame:
            loader = frame.f_locals.get("self") if "importlib" in frame.f_code.co_filename else None
            is_native = isinstance(loader, importlib.machinery.ExtensionFileLoader)
            file = getattr(loader, "path", "") if is_native else frame.f_code.co_filename
            if file.startswith(SITE):
                if is_own(file) and (is_native or not only_native):
                    text = f"{category.__name__}: {message}".replace(f"{SITE}/", "")
                    report.add(kind="warning", path=os.path.relpath(file, SITE), message=text[:1000])
                return
            frame = frame.f_back

    warnings.showwarning = show


class Probe:
    def __init__(self) -> None:
        self.code = Code()
        self.report = Notes()
        self.targets: dict[str, Target] = {
            module: {"kind": "module", "module": module, "path": path, "seconds": SECONDS_FOR_INNER_MODULE}
            for module, path in self.code.paths.items()
            if is_for_import(module) and module not in self.code.unparsed
        }
        for binary in PLAN["binaries"]:
            if binary["module"]:
                self.targets[binary["module"]] = {**binary, "kind": "extension", "is_extension": True}
        for name in PLAN["packages"]:
            self.targets[name] = {"kind": "package", "module": name, "path": name}
        self.children = defaultdict(list)
        for name in sorted(self.targets, key=lambda name: (is_private(name), name)):
            self.children[self.parent_of(name)].append(name)
        self.diagnoses: dict[str, Failure] = {}

    def parent_of(self, module: str) -> str:
        while module:
            module = module.rpartition(".")[0]
            if module in self.targets:
                break
        return module

    def cores_of(self, module: str) -> list[Target]:
        return [
            {"kind": "core", "module": module, "binary": each["path"], "path": each["path"]}
            for each in PLAN["binaries"]
            if not each["module"] and each["package"] == module
        ]

    def note(self, target: Target, failure: Failure) -> None:
        self.report.add(kind="load", target=target, failure=failure)

    def try_module(self, name: str) -> dict[str, Any]:
        """In a child, which goes on to the modules under it. Returns what that child noted."""
        target = self.targets[name]
        is_first = not self.parent_of(name)

        def work(notes: Notes) -> bool:
            watch_warnings(self.report, only_native=target["kind"] != "package")
            before = set(sys.modules)
            if not load(lambda: load_target(target), notes, target.get("seconds", PLAN["seconds"])):
                return False
            notes.add(loaded=sorted(sys.modules.keys() - before))
            watch_warnings(self.report, only_native=True)
            self.try_children(name)
            return is_first

        failure, noted = in_child(work)
        self.note(target, failure)
        return dict(noted)

    def try_children(self, parent: str) -> None:
        for core in self.cores_of(parent):
            self.note(core, attempt(functools.partial(load_target, core)))
        loaded: set[str] = set()
        for name in self.children[parent]:
            # A private module has been imported as its package imports it, which is the only way that counts.
            if name in sys.modules or (is_private(name) and name in loaded and not self.children[name]):
                self.note(self.targets[name], {})
                self.try_children(name)
                continue
            more = self.try_module(name).get("loaded", [])
            loaded.update(more)
            if parent and len(more) > HEAVY_IMPORT and name != self.children[parent][-1]:
                with contextlib.suppress(Exception):
                    load_target(self.targets[name])

    def confirmed(self, target: Target, failure: Failure) -> Failure:
        is_plain = failure.get("missing_module") and not failure.get("missing_from")
        if not failure or is_plain or failure.get("is_at_exit") or failure.get("is_illegal_instruction"):
            return failure
        # Many modules fail for one cause.
        key = failure["message"] + failure.get("failing_file", target["path"])
        if not self.diagnoses.get(key):
            self.diagnoses[key] = diagnose(target)
        return dict(self.diagnoses[key])

    def try_alone(self) -> list[tuple[Target, Failure]]:
        self.try_children("")
        results = []
        done = 0
        while len(notes := [note for note in self.report.read() if note["kind"] == "load"]) > done:
            for note in notes[done:]:
                target, failure = note["target"], self.confirmed(note["target"], note["failure"])
                results.append((target, failure))
                name = target["module"]
                if note["failure"] and not failure and target["kind"] != "core":
                    in_child(functools.partial(self.try_children_of_import, name))
                elif failure and target["kind"] == "package" and not failure.get("is_at_exit"):
                    self.open_binaries_under(name)
                    if failure.get("asked_for_gpu"):
                        self.read_imports_under(name)
            done = len(notes)
        return results

    def try_children_of_import(self, name: str, notes: Notes) -> bool:
        if load(lambda: load_target(self.targets[name]), notes, PLAN["seconds"]):
            self.try_children(name)
        return False

    def open_binaries_under(self, package: str) -> None:
        """With no package to import them, the loader alone can still name the one at fault."""
        for each in PLAN["binaries"]:
            if each["package"] == package:
                kind = "extension" if each["module"] else "core"
                target = {"kind": kind, "module": "", "binary": each["path"], "path": each["path"]}
                self.note(target, attempt(functools.partial(load_target, target)))

    def is_alternative(self, target: Target) -> bool:
        """Whether the package chooses between it and others, so that they need not work in one process."""
        return bool(target.get("is_variant")) or self.code.is_conditional(target["module"])

    def try_together(self, targets: list[Target], failed: list[tuple[Target, Failure]], order: str) -> None:
        """`order` says where the dependencies come: "first" or "last"."""
        dependencies = [{"kind": "dependency", "module": name, "path": name} for name in dependency_modules()]
        queue = dependencies + targets if order == "first" else targets + dependencies

        def import_all(notes: Notes) -> None:
            for index, target in enumerate(queue):
                notes.add(index=index)
                if target["module"] not in sys.modules:
                    load_target(target)

        def work(notes: Notes) -> bool:
            if not load(lambda: import_all(notes), notes, PLAN["seconds"]):
                return False
            if order == "last":
                self.try_again(failed)
                self.try_deferred_imports({target["module"] for target in targets})
            return True

        for _ in range(5):
            failure, noted = in_child(work)
            if not failure:
                return
            if failure.get("is_at_exit"):
                self.report_crash_at_exit(queue, failure)
                return
            target = queue.pop(noted["index"])
            if target["kind"] != "dependency" or not attempt(functools.partial(load_target, target)):
                self.report.add(kind="together", target=target, failure=failure, order=order)

    def report_crash_at_exit(self, queue: list[Target], failure: Failure) -> None:
        """Halves the list until one module is left, if one is enough."""

        def crashes(part: list[Target]) -> bool:
            return bool(attempt(lambda: list(map(load_target, part)), ends_normally=True).get("is_at_exit"))

        while len(queue) > 1:
            halves = queue[: len(queue) // 2], queue[len(queue) // 2 :]
            half = next(filter(crashes, halves), None)
            if half is None:
                break
            queue = half
        if queue[0]["kind"] != "dependency" or len(queue) > 1:
            target = queue[0] if len(queue) == 1 else {"kind": "module", "module": "", "path": ""}
            self.report.add(kind="together", target=target, failure=failure, order="")

    def try_again(self, failed: list[tuple[Target, Failure]]) -> None:
        for target, failure in failed:
            may_be_order = "texts" in failure and (failure["missing_from"] or not failure["missing_module"])
            if may_be_order and target["kind"] != "package" and not attempt(lambda: load_target(target)):  # noqa: B023
                self.report.add(kind="loads_with_others", path=target["path"])

    def try_deferred_imports(self, working: set[str]) -> None:
        """Those in functions and scripts, which would fail only at a call."""
        tried: dict[tuple[str, str], Failure] = {}
        for each in self.code.imports:
            is_used = each.importer in working or each.importer.endswith("__main__")
            is_pending = each.function or each.importer not in working
            if each.is_caught or each.is_for_system or each.is_for_types:
                continue
            if not (is_inside(each.module) and is_used and is_pending):
                continue
            for name in each.names or ("",):
                if (each.module, name) not in tried:
                    tried[each.module, name] = self.try_import(each.module, name)
                failure = tried[each.module, name]
                if failure and (not each.is_under_if or failure.get("missing_module")):
                    self.report_statement(each, {**failure, "is_under_if": each.is_under_if})

    def report_statement(self, statement: Import, failure: Failure) -> None:
        target = {"kind": "statement", "module": statement.importer, "path": statement.path}
        self.report.add(kind="deferred", target={**target, "line": statement.line}, failure=failure)

    def read_imports_under(self, package: str) -> None:
        """Of a package that stops for want of a GPU, those that would fail with one too."""
        for each in self.code.imports:
            if each.is_guarded or not f"{each.importer}.".startswith(f"{package}."):
                continue
            parent, top = each.module.rpartition(".")[0], each.module.split(".")[0]
            if is_inside(each.module):
                folder = each.module.replace(".", "/")
                is_there = any(path.startswith((f"{folder}/", f"{folder}.")) for path in PLAN["files"])
                is_package = self.code.paths.get(parent, "").endswith("__init__.py")
                missing = "" if is_there or not is_package or "sys.modules[" in own_code() else each.module
            else:
                is_needed = each.importer == package and not each.function
                missing = top if is_needed and importlib.util.find_spec(top) is None else ""
            if missing:
                failure = {"missing_module": missing, "missing_from": "wheel" if is_inside(missing) else ""}
                self.report_statement(each, {**failure, "message": f"No module named '{missing}'"})

    def try_import(self, module: str, name: str) -> Failure:
        """Only what is absent counts here. A module that is there has been tried by itself."""
        loaded = sys.modules.get(module)
        is_known = module in self.code.paths or module in self.targets
        if f"{module}.{name}" in self.code.paths or f"{module}.{name}" in self.targets:
            return {}
        if (loaded and (not name or name in getattr(loaded, "__dict__", {}))) or (is_known and not loaded):
            return {}
        failure = attempt(lambda: exec(f"from {module} import {name}" if name else f"import {module}", {}))
        # An attribute may be set later, or only on some systems. A name that no code defines cannot be.
        if name and loaded and self.code.defines(name):
            return {}
        return {} if failure.get("failing_file") or failure.get("is_from_loader") else failure

    def run(self) -> list[dict[str, Any]]:
        results = self.try_alone()
        for name, (module, attributes) in PLAN["commands"].items():
            target = {"kind": "command", "module": module, "attributes": attributes, "path": name}
            target["imports"] = self.code.imports_of_command(module, attributes)
            results.append((target, self.confirmed(target, attempt(functools.partial(load_target, target)))))
        failed = [(target, failure) for target, failure in results if failure]
        working = [
            target
            for target, failure in results
            if not failure and target["module"] and target["kind"] not in ("command", "core")
        ]
        together = [each for each in working if each["kind"] == "package" or not self.is_alternative(each)]
        if together and not any(failure.get("is_at_exit") for _, failure in failed):
            self.try_together(together, failed, "last")
            if dependency_modules():
                self.try_together(together, failed, "first")
            for target in working:
                if target["kind"] == "extension" and target not in together:
                    self.try_exit(target)
        notes = [note for note in self.report.read() if note["kind"] != "load"]
        notes += [{"kind": "load", "target": target, "failure": failure} for target, failure in results]
        for note in notes:
            if note.get("failure"):
                self.add_circumstances(note["target"], note["failure"])
        for module, message in self.code.unparsed.items():
            if is_for_import(module) and not (
                self.code.is_conditional(module) or self.code.is_unused(module)
            ):
                notes.append({"kind": "syntax", "path": self.code.paths[module], "message": message})
        for path, header in self.code.missing_includes():
            notes.append({"kind": "include", "path": path, "message": header})
        return notes

    def try_exit(self, target: Target) -> None:
        failure = attempt(functools.partial(load_target, target), ends_normally=True)
        if failure.get("is_at_exit"):
            self.report.add(kind="together", target=target, failure=failure, order="")

    def add_circumstances(self, target: Target, failure: Failure) -> None:
        failure["is_conditional"] = self.code.is_conditional(target["module"])
        failure["is_for_other_system"] = self.code.is_for_other_system(target["module"])
        failure["is_unused"] = self.code.is_unused(target["module"])
        failure["missing_is_conditional"] = failure.get("is_under_if") or self.code.is_conditional(
            failure.get("missing_module", "")
        )
        if module := failure.get("dependency_module"):
            failure["dependency_fails_alone"] = fails_alone(module)


@functools.lru_cache(maxsize=None)
def fails_alone(module: str) -> bool:
    return bool(attempt(lambda: importlib.import_module(module)))


@functools.lru_cache(maxsize=None)
def dependency_modules() -> list[str]:
    """The top-level packages of the distributions that the wheel requires."""
    found = set()
    for file, owner in owners().items():
        name = re.fullmatch(r"([A-Za-z]\w*)(/__init__)?\.py", file[len(SITE) + 1 :])
        if name and owner.split()[0].lower() in PLAN["dependencies"] and is_for_import(name[1]):
            found.add(name[1])
    return sorted(found - set(PLAN["packages"]))


if __name__ == "__main__":
    del sys.argv[1:]
    for seen in [*Probe().run(), {"kind": "end"}]:
        print(json.dumps(seen))
