"""The manual against the program. RELCTL_UPDATE_SNAPSHOTS=1 writes the output of its commands again."""

import os
import re
import subprocess

import pytest
from support import RELCTL, ROOT, environment, need_program

from bench.public_projects import unpacked_sdist

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def follow(page, heading, folder):
    """Saves each recipe of the section, and runs its commands, which must print what it shows."""
    text = page.read_text()
    section = re.search(rf"(?ms)^## {heading}\n.*?(?=^## |\Z)", text)[0]
    variables = environment(RELCTL=ROOT, PATH=f"{RELCTL.parent}:{os.environ['PATH']}")
    place = [folder]

    def perform(block):
        if block[1] == "yaml":
            (place[0] / "release.yaml").write_text(block[2])
            return block[0]
        shown = ""
        for command in re.findall(r"(?m)^\$ (.*)", block[2]):
            done = subprocess.run(
                ["bash", "-c", f"{command}\nstatus=$?; pwd; exit $status"],
                cwd=place[0],
                env=variables,
                capture_output=True,
                text=True,
            )
            *lines, now = done.stdout.splitlines(keepends=True)
            assert done.returncode == ("failed" in done.stdout), done.stdout + done.stderr
            place[0] = folder / now.strip()
            shown += f"$ {command}\n{''.join(lines)}"
        return f"```console\n{shown}```"

    performed = re.sub(r"(?s)```(yaml|console)\n(.*?)```", perform, section)
    if os.environ.get("RELCTL_UPDATE_SNAPSHOTS"):
        page.write_text(page.read_text().replace(section, performed))
    else:
        assert performed == section


@pytest.mark.heavy
def test_the_readme():
    follow(ROOT / "README.md", "Use", unpacked_sdist("causal-conv1d", "1.7.0"))


def test_the_tutorial_for_scikit_build_core(tmp_path):
    follow(ROOT / "docs/tutorial.md", "A scikit-build-core project", tmp_path)


@pytest.mark.heavy
def test_the_tutorial_for_torch(tmp_path):
    need_program("unzip")
    follow(ROOT / "docs/tutorial.md", "A torch extension", tmp_path)


@pytest.mark.quick
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                path,
                anchor,
            )


def missing_from_reference(pattern, *globs):
    named = set(re.findall(r"`\$?(\w+)`", (ROOT / "docs/reference.md").read_text()))
    found = {
        name for glob in globs for path in ROOT.glob(glob) for name in re.findall(pattern, path.read_text())
    }
    assert len(found) > 8
    return found - named


@pytest.mark.quick
def test_the_reference_has_every_variable_and_field():
    assert missing_from_reference(r'environment_variable\("(\w+)"\)', "src/**/*.cpp") == set()
    assert (
        missing_from_reference(r'[{[]"([A-Z_]{2,})"[],]', "src/2-build/compile/command_variables.cpp")
        == set()
    )
    sources = [
        "src/cli/output/json.cpp",
        "src/cli/output/time.cpp",
        "src/cli/output/release.cpp",
        "src/cli/commands/*.cpp",
    ]
    labels = ["run", "waiver"]  # Of rows in text.
    subscript = r'(?:json|result|toolkit)\[(?="\w+"\])'
    pair = r'(?:Json\{|json = \{|update\(\{|_back\(\s*\{|return \{\s*|\},\s+)\{(?="\w+",)'
    assert missing_from_reference(f'(?:{subscript}|{pair})"([a-z_]+)"', *sources) == set(labels)


@pytest.mark.quick
def test_troubleshooting_quotes_real_messages():
    source = re.sub(r'"\s+"', "", "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp")))
    ours = (ROOT / "docs/troubleshooting.md").read_text().partition("## When a build fails")[2]
    quoted = [text for cell in re.findall(r"(?m)^\| (.*?) \|", ours) for text in re.findall("`(.*?)`", cell)]
    from_other_programs = {
        "No module named 'torch'",
        "cublas_v2.h: No such file or directory",
        "Could not resolve host",
    }
    assert {text for text in quoted if text not in source} == from_other_programs
