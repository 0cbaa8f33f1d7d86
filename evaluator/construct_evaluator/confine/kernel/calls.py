"""The system calls that touch a file by name, and the seccomp filter that makes them wait for an answer."""

from __future__ import annotations

import errno
import os
import sys

# Each call's number on x86-64 and on ARM64, what it does, and its arguments in order:
#   d  the folder that the next path starts from   p  a path, whose last link is followed
#   l  a path, whose last link is itself meant     f  an open file
#   o  flags of `open`     h  a structure that starts with them     a  `AT_` flags     x  flags of `rename`
CALLS = {
    "open": (2, None, "open", "po"),
    "openat": (257, 56, "open", "dpo"),
    "openat2": (437, 437, "open", "dph"),
    "creat": (85, None, "overwrite", "p"),
    "truncate": (76, 45, "change", "p"),
    "utime": (132, None, "change", "p"),
    "utimes": (235, None, "change", "p"),
    "futimesat": (261, None, "change", "dp"),
    "utimensat": (280, 88, "change", "dp-a"),
    "mkdir": (83, None, "folder", "l"),
    "mkdirat": (258, 34, "folder", "dl"),
    "mknod": (133, None, "create", "l"),
    "mknodat": (259, 33, "create", "dl"),
    "symlink": (88, None, "create", "-l"),
    "symlinkat": (266, 36, "create", "-dl"),
    "link": (86, None, "link", "ll"),
    "linkat": (265, 37, "link", "dldla"),
    "rename": (82, None, "rename", "ll"),
    "renameat": (264, 38, "rename", "dldl"),
    "renameat2": (316, 276, "rename", "dldlx"),
    "rmdir": (84, None, "delete", "l"),
    "unlink": (87, None, "delete", "l"),
    "unlinkat": (263, 35, "delete", "dl"),
    "chmod": (90, None, "mode", "p"),
    "fchmod": (91, 52, "mode", "f"),
    "fchmodat": (268, 53, "mode", "dp"),
    "fchmodat2": (452, 452, "mode", "dp-a"),
    "chown": (92, None, "mode", "p"),
    "lchown": (94, None, "mode", "l"),
    "fchown": (93, 55, "mode", "f"),
    "fchownat": (260, 54, "mode", "dp--a"),
    "setxattr": (188, 5, "mode", "p"),
    "lsetxattr": (189, 6, "mode", "l"),
    "fsetxattr": (190, 7, "mode", "f"),
    "setxattrat": (463, 463, "mode", "dpa"),
    "removexattr": (197, 14, "mode", "p"),
    "lremovexattr": (198, 15, "mode", "l"),
    "fremovexattr": (199, 16, "mode", "f"),
    "removexattrat": (466, 466, "mode", "dpa"),
    "file_setattr": (469, 469, "mode", "dp--a"),
}
# For each processor: its column above, its mark in a filter, and the numbers of `seccomp` and `ioctl`.
PROCESSORS = {"x86_64": (0, 0xC000003E, 317, 16), "aarch64": (1, 0xC00000B7, 277, 29)}
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

_IO_URING_SETUP = 425
_FIRST_32_BIT_CALL = 0x40000000
_TYPE_INTO_TERMINAL = 0x5412
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_ALLOW, _ASK, _FAIL = 0x7FFF0000, 0x7FC00000, 0x50000
# Where a filter finds the call's number, the processor's mark and the arguments.
_NUMBER, _MARK, _ARGUMENTS = 0, 4, 16


def calls_of(processor: str) -> dict[int, tuple[str, str]]:
    """What each call does and its arguments, by its number."""
    column = PROCESSORS[processor][0]
    return {number: row[2:] for row in CALLS.values() if isinstance(number := row[column], int)}


def filter_program(processor: str, reads: bool) -> bytes:
    """Without `reads`, opening a file only to read it costs nothing."""
    _, mark, _, ioctl = PROCESSORS[processor]
    # 32-bit programs number their calls differently, and io_uring opens files with no call at all.
    missing = _step(_RETURN, _FAIL | errno.ENOSYS)
    steps = [_step(_LOAD, _MARK), _step(_IF_EQUAL, mark, 1, 0), missing, _step(_LOAD, _NUMBER)]
    steps += [_step(_IF_AT_LEAST, _FIRST_32_BIT_CALL, 0, 1), missing]
    steps += [_step(_IF_EQUAL, _IO_URING_SETUP, 0, 1), missing]
    # What a command typed into the terminal would be run by the shell outside.
    steps += _by_argument(ioctl, 1, _IF_EQUAL, _TYPE_INTO_TERMINAL, _FAIL | errno.EPERM)
    for number, (_, arguments) in calls_of(processor).items():
        if "o" in arguments and not reads:
            steps += _by_argument(number, arguments.index("o"), _IF_ANY_BIT, WRITING_FLAGS, _ASK)
        else:
            steps += [_step(_IF_EQUAL, number, 0, 1), _step(_RETURN, _ASK)]
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def _by_argument(number: int, argument: int, test: int, value: int, outcome: int) -> list[bytes]:
    return [
        _step(_IF_EQUAL, number, 0, 4),
        _step(_LOAD, _ARGUMENTS + 8 * argument),
        _step(test, value, 0, 1),
        _step(_RETURN, outcome),
        _step(_RETURN, _ALLOW),
    ]


def _step(operation: int, value: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    skips = bytes((skip_if_so, skip_if_not))
    return operation.to_bytes(2, sys.byteorder) + skips + value.to_bytes(4, sys.byteorder)
