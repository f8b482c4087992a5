"""The sitecustomize of a Python under qemu. It names the binary in which an illegal instruction lay."""

import ctypes
import mmap
import os
import signal

LIBC = ctypes.CDLL(None)
WITH_DETAILS = 4  # SA_SIGINFO
Handler = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)


class Action(ctypes.Structure):
    _fields_ = (
        ("handler", ctypes.c_void_p),
        ("mask", ctypes.c_char * 128),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


def name_the_binary(_number: int, details: "ctypes._Pointer[ctypes.c_void_p]", _context: int) -> None:
    address = ctypes.c_void_p(details[2])  # si_addr
    place = (ctypes.c_char_p * 4)()  # Dl_info, which starts with the file's name.
    file = (LIBC.dladdr(address, place) and place[0]) or b"generated code"
    os.write(2, b"\nillegal instruction in " + file + b"\n")
    os._exit(128 + signal.SIGILL)


HANDLER = Handler(name_the_binary)
entry = ctypes.cast(HANDLER, ctypes.c_void_p).value or 0
if os.uname().machine == "x86_64":
    # Older releases of qemu enter a handler with a stack that is not aligned: and rsp, -16; mov rax, entry; call rax
    PAGE = mmap.mmap(-1, mmap.PAGESIZE, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    PAGE.write(bytes.fromhex("4883e4f0 48b8") + entry.to_bytes(8, "little") + bytes.fromhex("ffd0"))
    entry = ctypes.addressof(ctypes.c_char.from_buffer(PAGE))
LIBC.sigaction(signal.SIGILL, ctypes.byref(Action(handler=entry, flags=WITH_DETAILS)), None)
