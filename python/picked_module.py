# Made by relctl. The builds of this wheel differ in this module, so it runs the copy of the one that fits.


def _relctl_run_copy(package: str, picker: str, function: str, copies: "list[str | None]") -> None:
    import ctypes
    import os
    import sys

    names = globals()
    names.pop("_relctl_run_copy", None)
    # Code that reads this file and calls exec() gives it no __file__, or its own.
    own = os.path.abspath(names.get("__file__", ""))
    folders = [os.path.dirname(own), *(os.path.join(each, package) for each in sys.path)]
    sample = next(filter(None, copies))
    folder = next(each for each in folders if os.path.exists(os.path.join(each, sample)))
    why = ctypes.create_string_buffer(2048)
    build = ctypes.PyDLL(os.path.join(folder, picker))[function](why, ctypes.c_size_t(len(why)))
    if build < 0:
        raise ImportError(os.fsdecode(why.value), name=__name__)
    name = copies[build]
    if name is None:
        raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)
    with open(os.path.join(folder, name), "rb") as copy:
        code = compile(copy.read(), copy.name, "exec", dont_inherit=True)
    # inspect.getsource(), and so torch.jit, finds a class by its module's file.
    if sys._getframe(1).f_code.co_filename == names.get("__file__"):
        names["__file__"] = copy.name
    exec(code, names, sys._getframe(1).f_locals)
