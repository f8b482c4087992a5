"""Completions in real shells, the schema line, and the action."""

import json
import os
import re
import subprocess

import jsonschema
import pytest
import yaml
from artifacts import make_wheel
from support import RELCTL, ROOT, environment, need_program, relctl, run, write

BASH = """source ./script; read -ra COMP_WORDS <<<"$1"; [[ $1 == *' ' ]] && COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_relctl relctl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
# zsh completes only at a terminal, so it types into one.
ZSH = """zmodload zsh/zpty; zpty shell zsh -f
zpty -w shell 'autoload compinit; compinit -uD; source ./script; relctl() { print -r -- "got $*" END }'
zpty -w shell "$1"$'\\t'; zpty -r shell seen '*got [a-z]*END*'; print -r -- ${seen##*got}"""


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("asse", "assemble"),
        ("index --base", "--base-url"),
        ("build --engine pod", "podman"),
        ("explain gpu-cov", "gpu-coverage"),
    ],
)
def test_completions(tmp_path, shell, typed, word):
    need_program(shell)
    write(tmp_path, {"script": relctl("completions", shell).out.encode()})
    words = {"bash": [BASH, "bash"], "zsh": [ZSH, "zsh"], "fish": ["source ./script; complete -C $argv[1]"]}[
        shell
    ]
    assert word in re.split(r"[\s=]", run(shell, "-c", *words, f"relctl {typed}", cwd=tmp_path, timeout=60))


def test_an_editor_can_check_what_init_writes(project):
    (project.root / "release.yaml").unlink()
    project.relctl("init")
    text = (project.root / "release.yaml").read_text()
    schema = json.loads(
        (project.root / re.match(r"# yaml-language-server: \$schema=(.+)", text)[1]).read_text()
    )
    jsonschema.validate(yaml.safe_load(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**yaml.safe_load(text), "matirx": {}}, schema)


@pytest.mark.parametrize(
    ("inputs", "status"),
    [({}, 0), ({"gpus": "T4, rtx 4090", "driver": "535"}, 1), ({"arguments": "--max-size\n10\n"}, 1)],
)
def test_the_action(tmp_path, inputs, status):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    make_wheel(tmp_path / "$(touch ran) dist")
    values = (
        {name: each["default"] for name, each in action["inputs"].items()}
        | {"path": "$(touch ran) dist"}
        | inputs
    )
    for step in action["runs"]["steps"]:
        assert "${{" not in step["run"]
        variables = {name: values[re.search(r"inputs\.(\w+)", text)[1]] for name, text in step["env"].items()}
        variables["PATH"] = f"{RELCTL.parent}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=tmp_path,
            env=environment(**variables),
            capture_output=True,
            text=True,
        )
    assert (done.returncode, "::error" in done.stdout) == (status, status == 1), done.stderr
    assert not (tmp_path / "ran").exists()
