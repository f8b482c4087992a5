"""Writes the schema, and the tables of keys, rules and flags in the manual, from what build/relctl says of itself.

With --check it writes nothing, and fails if a file is out of date.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

# What stands between the two comments is generated.
SECTION = re.compile(r"(<!-- generated: (.+) -->\n)(?s:.*?)(<!-- end -->)")


def ask(*arguments: str) -> str:
    return subprocess.check_output(["build/relctl", *arguments], text=True)


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join("|" + "".join(f" {cell} |" if cell else " |" for cell in line) + "\n" for line in lines)


def keys_table(schema: dict[str, Any], applies_to: str | None = None) -> str:
    rows = []
    for name in schema["x-order"]:
        key = schema["properties"][name]
        default = "required" if name in schema.get("required", []) else key.get("x-default", "")
        if key.get("x-applies-to") == applies_to:
            rows.append([f"`{name}`", key["description"], default])
    return table(["key", "meaning", "default"], rows)


def key_sections(schema: dict[str, Any]) -> dict[str, str]:
    core = schema["$defs"]["core"]
    return {
        "top level": keys_table(schema),
        "every core": keys_table(core),
        "sources": keys_table(core, "sources"),
        "own build": keys_table(core, "own build"),
        "command": keys_table(core, "command"),
        "backend": keys_table(core, "backend"),
        "wheel": keys_table(schema["properties"]["wheel"]),
    }


def rule_sections(rules: list[dict[str, Any]]) -> dict[str, str]:
    rows: dict[str, list[list[str]]] = {}
    for rule in rules:
        finds = rule["finds"] + ("" if rule["waivable"] else " It cannot be waived.")
        rows.setdefault(rule["topic"], []).append([f"`{rule['name']}`", finds])
    return {topic: table(["rule", "finds"], each) for topic, each in rows.items()}


def flag_row(flag: dict[str, Any]) -> tuple[str, str]:
    value = "\\|".join(flag["choices"]) or flag["value"]
    usage = " ".join([", ".join(flag["names"]), value]).strip() + ("..." if flag["repeats"] else "")
    remarks = {
        "Required.": flag["required"],
        f"Needs `{flag['needs']}`.": flag["needs"],
        f"Default: `{flag['default']}`.": flag["default"],
        f"Default: `${flag['variable']}`.": flag["variable"],
    }
    meaning = [flag["help"].replace("*", "\\*") + ".", *(text for text, holds in remarks.items() if holds)]
    return f"`{usage}`", " ".join(meaning)


def flag_sections(commands: list[dict[str, Any]]) -> dict[str, str]:
    """Lists each flag once, under all the commands that have it. The page itself describes --format."""
    takers: dict[tuple[str, str], list[str]] = {}
    for command in commands:
        for flag in command["flags"]:
            if flag["names"] != ["--format"]:
                takers.setdefault(flag_row(flag), []).append(command["name"])
    shared = []
    own: dict[str, list[tuple[str, str]]] = {}
    for row, names in takers.items():
        if len(names) > 1:
            shared.append([*row, ", ".join(names)])
        else:
            own.setdefault(names[0], []).append(row)
    parts = ["### Flags of several commands\n\n" + table(["flag", "meaning", "commands"], shared)]
    parts += [f"### {name}\n\n" + table(["flag", "meaning"], rows) for name, rows in own.items()]
    return {"flags": "\n".join(parts)}


def fill(path: str, sections: dict[str, str]) -> str:
    text = SECTION.sub(lambda found: found[1] + sections.pop(found[2]) + found[3], Path(path).read_text())
    if sections:
        sys.exit(f"{path} has no `<!-- generated: ... -->` for {', '.join(sections)}")
    return text


def main(arguments: list[str]) -> int:
    schema = ask("schema")
    rules = json.loads(ask("explain", "--format", "json"))["rules"]
    commands = json.loads(ask("completions", "bash", "--format", "json"))["commands"]
    files = {
        "docs/reference.md": fill("docs/reference.md", flag_sections(commands)),
        "recipes/schema.json": schema,
        "docs/recipe.md": fill("docs/recipe.md", key_sections(json.loads(schema))),
        "docs/rules.md": fill("docs/rules.md", rule_sections(rules)),
    }
    stale = [path for path, text in files.items() if Path(path).read_text() != text]
    for path in stale:
        if arguments == ["--check"]:
            print(f"{path} is out of date: run ./dev generate")
        else:
            Path(path).write_text(files[path])
    return 1 if stale and arguments == ["--check"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
