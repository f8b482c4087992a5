# Made by relctl. The builds of this wheel differ in this module, so it runs the copy of the one that fits.


def _relctl_run_copy(picker: str, function: str, copies: "list[str | None]") -> None:
    import ctypes
    import os

    del globals()["_relctl_run_copy"]
    folder = os.path.dirname(os.path.abspath(__file__))
    why = ctypes.create_string_buffer(2048)
    pick = ctypes.PyDLL(os.path.join(folder, picker))[function]
    build = pick(why, ctypes.c_size_t(len(why)))
    if build < 0:
        raise ImportError(os.fsdecode(why.value), name=__name__)
    name = copies[build]
    if name is None:
        raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)
    with open(os.path.join(folder, name), "rb") as copy:
        code = compile(copy.read(), copy.name, "exec", dont_inherit=True)
    exec(code, globals())
