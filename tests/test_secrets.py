"""A secret reaches no output, cache or wheel."""

import time

import pytest
from support import BUILD_LIBRARY, BUILD_WHEEL, CACHE, SETUP_EXTENSION, script

BUILD = BUILD_LIBRARY["command"]


@pytest.fixture
def secret(project):
    """A value that no other test has. Afterwards it must be in nothing that was written to the cache."""
    start, value = time.time(), "open-sesame-" + project.salt[::-1]
    yield value
    for section in ("blobs", "results", "history", "work"):
        for path in (CACHE / section).rglob("*"):
            try:
                data = path.read_bytes() if path.is_file() and path.stat().st_mtime >= start - 1 else b""
            except FileNotFoundError:
                continue  # It was another test's.
            assert value.encode() not in data, path


def command(text, passed=("API_TOKEN",)):
    return {
        "cpu": {
            **BUILD_LIBRARY,
            "command": text,
            "pass_env": passed if isinstance(passed, dict) else list(passed),
        }
    }


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("API_TOKEN", "first line\n{}\nlast line", '"$V"'),
        ("API_TOKEN", "{}\n", "$V done"),
        ("API_TOKEN", "{}/", "${V%/}"),
        ("INDEX", "https://user:{}@example.org/simple/", "${V%@*}"),
        ("API_TOKEN", "{}", "$(printf %390s | tr ' ' x)$V"),
    ],
)
@pytest.mark.parametrize("status", [0, 3])
def test_each_form_is_hidden(project, secret, name, value, shown, status):
    project.recipe(command(f"V=${name}; echo {shown}; {BUILD}; exit {status}", [name]))
    output = project.build("--core", "cpu", env={name: value.format(secret)}, status=status).text
    assert "***" in output
    assert secret[:9] not in output


def test_a_failed_builds_files_are_not_kept(project, secret):
    project.recipe(command('echo "$API_TOKEN" >config.h; ln -s $API_TOKEN link; false'))
    project.build(env={"API_TOKEN": secret}, status=3)


def test_a_compilers_log_is_not_kept(project, secret):
    script(project.root / "loud", 'echo "$API_TOKEN" >&2; false')
    project.recipe({"cpu": {"c_flags": ["-wrapper", "./loud"], "pass_env": ["API_TOKEN"]}})
    assert secret not in project.build(env={"API_TOKEN": secret}, status=3).text


WRITES_IT = "import os; open('src/demo/config.py', 'w').write(repr(os.environ['API_TOKEN']))\n"


@pytest.mark.parametrize("writer", ["backend", "wheel", "library", "compiler", "kernel", "sdist"])
def test_a_file_that_holds_one_is_neither_released_nor_cached(project, secret, writer):
    passed = {"pass_env": ["API_TOKEN"]}
    if writer == "backend":
        project.write({"setup.py": WRITES_IT + "import setuptools; setuptools.setup()"})
        project.recipe(wheel=passed)
    elif writer == "wheel":
        project.write({"setup.py": WRITES_IT + SETUP_EXTENSION})
        project.recipe({"cpu": {**BUILD_WHEEL, **passed}})
    elif writer == "library":
        project.recipe(command(BUILD + "; echo $API_TOKEN >>libdemo.so"))
    elif writer == "compiler":
        project.write({"csrc/answer.c": "const char* token = TOKEN;"})
        script(
            project.root / "adds", 'case $1 in *cc1) set -- "$@" "-DTOKEN=\\"$API_TOKEN\\"";; esac; exec "$@"'
        )
        project.recipe({"cpu": {"c_flags": ["-wrapper", "./adds"], **passed}})
    elif writer == "kernel":
        project.write(
            {"k.cu": "__device__ char token[] = TOKEN; __global__ void k(char* out) { *out = token[*out]; }"}
        )
        nvcc = 'nvcc -shared -Xcompiler=-fPIC $RELCTL_GENCODE -Xfatbin=-compress-all -DTOKEN=\\"$API_TOKEN\\" k.cu -o libdemo.so'
        project.recipe({"cpu": {**command(nvcc)["cpu"], "cuda": "13.0", "archs": "9.0"}})
    else:
        project.write({"README.md": secret})
        project.recipe({"cpu": passed}, wheel={"sdist": True})
    result = project.build(env={"API_TOKEN": secret}, status=3)
    assert "holds the value of API_TOKEN" in result.err
    assert (secret in result.text, project.dist) == (False, [])
    assert "running" in project.build(env={"API_TOKEN": secret}, status=3).err or writer == "compiler"


def test_a_smoke_commands_output_is_hidden(project, secret):
    project.recipe({"cpu": {"pass_env": ["API_TOKEN"]}}, verify={"smoke": "echo $API_TOKEN; false"})
    project.build()
    result = project.relctl(
        "verify", project.dist[0], "--engine", "bwrap", env={"API_TOKEN": secret}, status=1
    )
    assert ("***" in result.out, secret in result.text) == (True, False)


@pytest.mark.parametrize(
    ("passed", "status"),
    [
        ({"GIT_AUTHOR_NAME": "auto"}, 3),
        ({"CACHE_KEY": "public"}, 0),
        ({"CACHE_KEY": "auto"}, 3),
        ({"DEPLOY": "secret"}, 3),
    ],
)
def test_the_recipe_can_say_what_is_a_secret(project, passed, status):
    (name,) = passed
    project.recipe(command(f"{BUILD}; echo ${name} >>libdemo.so", passed))
    project.build("--core", "cpu", env={name: "Ada Lovelace"}, status=status)


@pytest.mark.parametrize("name", ["GIT_AUTHOR_NAME", "API_TOKEN"])
def test_a_value_that_relctl_prints_itself(project, name):
    project.recipe({"cpu": {"pass_env": [name]}})
    project.build("--core", "cpu", env={name: "relctl"})
    assert project.answer() == 42


def test_a_secret_that_a_shell_or_python_has_quoted(project):
    variables = {"API_TOKEN": "it's\\a-long-secret"}
    project.recipe(command('set -x; : "$API_TOKEN"; false'))
    assert "a-long-secret" not in project.build(env=variables, status=3).text
    project.write({"setup.py": WRITES_IT + "import setuptools; setuptools.setup()"})
    project.recipe(wheel={"pass_env": ["API_TOKEN"]})
    assert "demo/config.py in " in project.build(env=variables, status=3).err


def test_a_secret_in_an_address(project):
    code = "import os, urllib.parse; print(urllib.parse.quote(os.environ['API_TOKEN'], safe=''))"
    project.recipe({"cpu": {**command(f'python -c "{code}"; false')["cpu"], "python": "3.12"}})
    said = project.build(env={"API_TOKEN": "a-long/secret+1"}, status=3).text
    assert "***" in said and "a-long" not in said


def test_a_secret_in_a_wheels_name_is_not_blamed_on_its_members(project):
    project.recipe({"cpu": {"pass_env": ["API_TOKEN"]}})
    assert ".dist-info/WHEEL in " in project.build(env={"API_TOKEN": "manylinux_2_28"}, status=3).err
