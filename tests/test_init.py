"""What `relctl init` reads from a project whose backend compiles."""

import shutil

import pytest
import yaml
from support import KERNEL, PYPROJECT, ROOT, SETUP_EXTENSION, relctl


def init(folder):
    notes = relctl("init", "--force", "--format", "json", cwd=folder).json["notes"]
    text = (folder / "release.yaml").read_text()
    assert all(f"# {note}\n" in text for note in notes)
    return yaml.safe_load(text), " ".join(notes)


@pytest.fixture
def extension(project):
    project.write({"setup.py": SETUP_EXTENSION})
    return project


def test_a_scikit_build_core_project(tmp_path):
    recipe, notes = init(shutil.copytree(ROOT / "recipes/cmake-module", tmp_path / "project"))
    assert recipe["matrix"] == {"python": ["3.11", "3.12", "3.13", "3.14"], "cuda": ["12.9", "13.0"]}
    assert recipe["defaults"] == {"backend": True}
    assert "which CUDA versions" in notes
    assert "which Python versions" not in notes


def test_a_torch_extension_gets_the_torch_that_it_asks_for(tmp_path):
    folder = shutil.copytree(ROOT / "recipes/torch-extension", tmp_path / "project")
    recipe, notes = init(folder)
    assert recipe["matrix"]["torch"] == ["2.11", "2.12", "2.13", "2.14"]
    assert recipe["wheel"] == {"merge": ["python", "torch", "cuda"]}
    assert "which Python versions" in notes
    assert "Remove those that you do not need" in notes
    settings = folder / "pyproject.toml"
    settings.write_text(settings.read_text().replace('"torch", "ninja"', '"torch==2.8.0"'))
    recipe, notes = init(folder)
    assert recipe["matrix"]["torch"] == ["2.8"]
    assert "`torch`" not in notes


def test_a_plain_extension_has_the_pythons_of_its_classifiers(extension):
    classifiers = [f"Programming Language :: Python :: {each}" for each in ("3", "3.11", "3.13")]
    extension.write({"pyproject.toml": PYPROJECT + f"    classifiers = {classifiers}\n"})
    recipe, notes = init(extension.root)
    assert (recipe["matrix"], notes) == ({"python": ["3.11", "3.13"]}, "")


def test_what_setup_py_shows(extension):
    extension.write(
        {
            "csrc/kernel.cu": "#include <cufft.h>\n" + KERNEL,
            "setup.py": SETUP_EXTENSION
            + """
os.getenv("DEMO_FORCE_BUILD"), os.environ.get('DEMO_SKIP_CUDA'), os.environ["CUDA_HOME"]
flags = ["-gencode", "arch=compute_70,code=sm_70"]""",
        }
    )
    recipe, notes = init(extension.root)
    assert recipe["defaults"] == {"backend": True, "env": {"DEMO_FORCE_BUILD": "TRUE"}, "force_archs": True}
    assert "setup.py reads the variables DEMO_SKIP_CUDA." in notes
    assert "# with cufft" in (extension.root / "release.yaml").read_text()


def test_cibuildwheel_is_translated_or_named(extension):
    settings = """
    [tool.cibuildwheel]
    build = "cp3{12,13,14t}-*"
    skip = ["cp313-*", "*-musllinux*"]
    test-requires = ["pytest >= 8"]
    test-command = "pytest {package}/tests"
    config-settings = {"cmake.define.FAST" = "ON"}
    before-all = "yum install -y fftw"
    [tool.cibuildwheel.linux]
    environment = {MODE = "a: b #c", PATH = "$PATH:/opt/bin"}
    """
    extension.write({"pyproject.toml": PYPROJECT + settings})
    recipe, notes = init(extension.root)
    assert recipe["matrix"] == {"python": ["3.12", "3.14t"]}
    assert recipe["defaults"]["env"] == {"MODE": "a: b #c"}
    assert recipe["defaults"]["config_settings"] == {"cmake.define.FAST": "ON"}
    assert recipe["test"] == {"requires": ["pytest >= 8"], "command": "pytest {project}/tests"}
    assert "computes PATH" in notes
    assert "`before-all` was not copied" in notes


def test_options_for_pip_are_not_copied_as_requirements(extension):
    settings = """
    [tool.cibuildwheel]
    test-requires = "-r tests/requirements.txt"
    test-command = "pytest"
    """
    extension.write({"pyproject.toml": PYPROJECT + settings})
    recipe, notes = init(extension.root)
    assert recipe["test"] == {"command": "pytest"}
    assert "has options for pip" in notes
