"""Runs the evaluator from its archive, and keeps the compiled modules in one cache file.

Python's own finders, specs and locks cost more than most of these modules do, and a call loads over forty.
The launcher reads the cache's head itself, so the two agree on this layout: four bytes that give the head's
length, the head, and then each module's code. Both are flipped, as `state/notes.py` explains.
"""

import builtins
import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any

_PACKAGE = "construct_evaluator"
_READER = "archive.py"
_FLIP_TOP_BIT = bytes(range(128, 256)) + bytes(range(128))
_LENGTH_BYTES = 4
# Given to the compiler as a flag, since importing `__future__` would cost each call a fortieth of its time.
_FUTURE, _LAZY_ANNOTATIONS = b"from __future__ import annotations", 0x1000000
_CACHES_KEPT = 8
# Compiling is most of a first call, so each new clone and work tree starts from a copy that is kept here.
_USERS_CACHE = "~/.cache/construct/evaluator/cache"
# The launcher takes a status from 100 up as proof that the evaluator ran to its end.
_FINISHED, _CRASHED = 100, 99


class Modules:
    """The archive's modules. `places` gives the length and offset of each one that is in the cache file."""

    def __init__(self, archive: str, cache: str, stamp: "tuple[int, ...]") -> None:
        self.archive, self.cache, self.stamp = archive, cache, stamp
        self.digest = ""
        self.places: dict[str, tuple[int, int]] = {}
        self._file = self._start = -1
        self._compiled: dict[str, CodeType] = {}
        self._sources: dict[str, bytes] = {}

    def use_cache(self, file: int, start: int, digest: str, places: "Any") -> None:
        self._file, self._start, self.digest, self.places = file, start, digest, places

    def use_archive(self, own_code: "CodeType") -> None:
        """The launcher found no current cache. Use any other that was made from the same contents."""
        # The launcher has run archive.py in its own module, and unpacked the archive with it.
        reader = sys.modules[f"{_PACKAGE}.archive"] = sys.modules["__main__"]
        archive = reader.read_archive(self.archive)
        self._sources, self.digest = archive.files, archive.digest
        self._compiled["loader.py"] = own_code
        self.code_of(_READER)  # Later calls need it to compile anything more.
        for path in (*_similar_caches(self.cache), self._users_copy()):
            try:
                file = os.open(path, os.O_RDONLY)
                status = os.fstat(file)
                length = int.from_bytes(os.read(file, _LENGTH_BYTES), "big")
                if status.st_mtime == _time_stamp(status.st_size):
                    _, _, digest, places = marshal.loads(os.read(file, length).translate(_FLIP_TOP_BIT))
                    if digest == archive.digest:
                        return self.use_cache(file, _LENGTH_BYTES + length, digest, places)
                os.close(file)
            except (OSError, EOFError, ValueError, TypeError):
                pass
        return None

    def file_of(self, module: str) -> str:
        stem = module.replace(".", "/")[len(_PACKAGE) + 1 :]
        files = f"{stem}.py", f"{stem}/__init__.py".lstrip("/")
        # The cache is tried first, so that an ordinary call never unpacks the archive.
        for file in files:
            if file in self.places:
                return file
        for file in files:
            if file in self._unpacked():
                return file
        raise ModuleNotFoundError(module)

    def code_of(self, name: str) -> "CodeType":
        if name in self._compiled:
            return self._compiled[name]
        if name in self.places:
            try:
                code = bytearray(self._cached(name))  # It translates twice as fast as `bytes` does.
                return marshal.loads(code.translate(_FLIP_TOP_BIT))  # type: ignore[no-any-return]
            except (EOFError, ValueError, TypeError):
                pass  # A power cut can leave a hole in the file.
        needs_reader = name == _READER and not self._sources
        source = _first_member(self.archive) if needs_reader else self._unpacked()[name]
        source = source.replace(_FUTURE, b"", 1)
        self._compiled[name] = compile(source, name, "exec", _LAZY_ANNOTATIONS, optimize=2)
        return self._compiled[name]

    def save(self) -> None:
        """Raises OSError. The file is replaced whole, since another call may be reading it."""
        if not self._compiled:
            return
        # Imported first, since that may compile one more module.
        from construct_evaluator.system.files import write_atomically

        body, places = bytearray(), {}
        for name in {**self.places, **self._compiled}:
            if name in self._compiled:
                code = marshal.dumps(self._compiled[name]).translate(_FLIP_TOP_BIT)
            else:
                code = self._cached(name)
            places[name] = (len(code), len(body))
            body += code
        head = marshal.dumps((self.code_of("loader.py"), self.stamp, self.digest, places))
        content = len(head).to_bytes(_LENGTH_BYTES, "big") + head.translate(_FLIP_TOP_BIT) + body
        for path in (self.cache, self._users_copy()):
            os.makedirs(os.path.dirname(os.path.dirname(path)), 0o700, exist_ok=True)
            write_atomically(path, content, 0o666, modified=_time_stamp(len(content)))
            for older in _similar_caches(path)[_CACHES_KEPT:]:
                os.unlink(older)

    def _cached(self, name: str) -> bytes:
        length, offset = self.places[name]
        return os.pread(self._file, length, self._start + offset)

    def _unpacked(self) -> "dict[str, bytes]":
        if not self._sources:
            from construct_evaluator.archive import read_archive

            archive = read_archive(self.archive)
            if archive.digest != self.digest:
                raise ImportError("a sync replaced the evaluator during this call")
            self._sources = archive.files
        return self._sources

    def _users_copy(self) -> str:
        name = os.path.basename(self.cache).rpartition(".")[0]
        return f"{os.path.expanduser(_USERS_CACHE)}/{name}.{self.digest}"


def _first_member(archive: str) -> bytes:
    """The source of the archive's reader, found as the launcher finds it."""
    import zlib

    with open(archive, "rb") as file:
        start = zlib.decompressobj(31).decompress(file.read(9999))
    return start[512 : start.index(0, 512)]


def _similar_caches(cache: str) -> "list[str]":
    """The cache files of this interpreter in the same folder, newest first."""
    start = cache.rpartition(".")[0] + "."
    try:
        paths = [entry.path for entry in os.scandir(os.path.dirname(start))]
        finished = [path for path in paths if path.startswith(start) and not path.endswith(".partial")]
        return sorted(finished, key=os.path.getctime, reverse=True)
    except OSError:
        return []


def run(
    archive: str,
    cache: str,
    stamp: "tuple[int, ...]",
    own_code: "CodeType",
    found: "Any",
    python_is_remembered: str,
    *arguments: str,
) -> None:
    """Never returns. `found` is what the launcher read of a current cache, or false."""
    gc.disable()
    status = _CRASHED
    try:
        modules = Modules(archive, cache, stamp)
        if found:
            modules.use_cache(*found)
        else:
            modules.use_archive(own_code)
        _take_over_imports(modules)
        from construct_evaluator.__main__ import main

        status = main(list(arguments))
        if arguments[:1] != ("exec",):  # It has taken the launcher's place, and the status is its command's.
            status += _FINISHED
        sys.stdout.flush()
        sys.stderr.flush()
        _remember(modules, not python_is_remembered)
    except BaseException:
        status = _CRASHED
        sys.excepthook(*sys.exc_info())
    finally:
        # Tearing the interpreter down would cost a fifth of its start.
        os._exit(status)


def _remember(modules: Modules, python_too: bool) -> None:
    """Save what was compiled, and the path of this Python, for the next call."""
    try:
        if python_too:
            from construct_evaluator.system.files import write_atomically

            folder = os.path.dirname(modules.cache)
            os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
            write_atomically(folder + "/python", os.fsencode(os.path.realpath(sys.executable)) + b"\n", 0o666)
        modules.save()
    except (OSError, ImportError):
        pass  # A full disk, or a sync during the call, costs speed and nothing else.


def _time_stamp(size: int) -> int:
    """A cache file is given this time, so that any edit or cut shows."""
    return 1_000_000_000 + 2 * size


def _take_over_imports(modules: Modules) -> None:
    """Supports only `from ... import`. A package is loaded only when it is named, since most hold no code."""
    usual_import = builtins.__import__

    def load(name: str) -> "ModuleType":
        if name in sys.modules:
            return sys.modules[name]
        code = modules.code_of(modules.file_of(name))
        module = sys.modules[name] = type(sys)(name)
        try:
            exec(code, module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def our_import(
        name: str,
        globals: "Any" = None,
        locals: "Any" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> "ModuleType":
        if not name.startswith(_PACKAGE):
            return usual_import(name, globals, locals, fromlist or (), level)
        module = sys.modules.get(name) or load(name)
        for member in fromlist or ():
            if not hasattr(module, member):
                setattr(module, member, load(f"{name}.{member}"))
        return module

    builtins.__import__ = our_import
