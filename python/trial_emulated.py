"""The sitecustomize of a Python under qemu. It names the binary in which an illegal instruction lay."""

import ctypes
import os
import signal

LIBC = ctypes.CDLL(None)
WITH_DETAILS = 4  # SA_SIGINFO
Handler = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)


class Action(ctypes.Structure):
    _fields_ = (
        ("handler", Handler),
        ("mask", ctypes.c_char * 128),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


def name_the_binary(_number: int, details: "ctypes._Pointer[ctypes.c_void_p]", _context: int) -> None:
    address = ctypes.c_void_p(details[2])  # si_addr
    place = (ctypes.c_char_p * 4)()  # Dl_info, which starts with the file's name.
    file = place[0] if LIBC.dladdr(address, place) else b"generated code"
    os.write(2, b"\nillegal instruction in " + file + b"\n")
    os._exit(128 + signal.SIGILL)


ACTION = Action(handler=Handler(name_the_binary), flags=WITH_DETAILS)
LIBC.sigaction(signal.SIGILL, ctypes.byref(ACTION), None)
