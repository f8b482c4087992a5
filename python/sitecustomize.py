"""Lies in a build's folder of Python packages, so every Python of the build runs it as it starts.

A build has no GPU, yet many a setup.py asks torch for one to choose its targets. The project's own code is
told of one GPU for each compute capability in $RELCTL_CAPABILITIES. torch's own code still sees none.
"""

from __future__ import annotations

import os
import site
import sys
from types import SimpleNamespace

# A real import of `typing` would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable


def answer_for_torch(cuda: Any, capabilities: list[tuple[int, ...]]) -> None:
    def capability(device: Any = None) -> tuple[int, ...]:
        index = device if isinstance(device, int) else str(device).partition(":")[2] or 0
        return capabilities[int(index)]

    def name(device: Any = None) -> str:
        return "NVIDIA GPU of compute capability {}.{}".format(*capability(device))

    def properties(device: Any = None) -> Any:
        major, minor = capability(device)
        return SimpleNamespace(name=name(device), major=major, minor=minor)

    def answering(original: Callable[..., Any], answer: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            is_torchs = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] == "torch"
            return (original if is_torchs else answer)(*arguments, **keywords)

        return call

    # Without a GPU these would raise.
    answers: dict[str, Callable[..., Any]] = {
        "current_device": lambda: 0,
        "get_device_capability": capability,
        "get_device_name": name,
        "get_device_properties": properties,
    }
    # These have a true answer, on which a build may choose to compile for every target.
    if os.environ.get("RELCTL_PRETEND_GPU"):
        answers.update(is_available=lambda: True, device_count=lambda: len(capabilities))
    for function, answer in answers.items():
        if hasattr(cuda, function):
            setattr(cuda, function, answering(getattr(cuda, function), answer))


class AfterTorch:
    """An import hook that calls answer_for_torch() once torch is imported."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "torch":
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return spec
        load = spec.loader.exec_module

        def load_and_answer(module: Any) -> None:
            load(module)
            listed = os.environ["RELCTL_CAPABILITIES"].split()
            capabilities = [tuple(map(int, each.split("."))) for each in listed]
            answer_for_torch(getattr(module, "cuda", None), capabilities)

        spec.loader.exec_module = load_and_answer
        return spec


# PYTHONPATH alone would not process .pth files.
site.addsitedir(os.path.dirname(__file__))
if os.environ.get("RELCTL_CAPABILITIES"):
    sys.meta_path.insert(0, AfterTorch())
