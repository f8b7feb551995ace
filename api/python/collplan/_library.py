"""The ctypes binding of collplan.h."""

from __future__ import annotations

import ctypes
import numbers
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Union

Scalar = Union[str, int, float, bool, "os.PathLike[str]"]
Value = Union[Scalar, Iterable[Scalar], Mapping[str, Scalar], None]
Row = dict[str, Any]


class Error(Exception):
    """A call failed. The message is the library's."""


class InputError(Error, ValueError):
    """An option or a file is wrong, or the question has no answer."""


class CollplanWarning(UserWarning):
    """A warning from the library, or word that some rows have no answer."""


class _Error(ctypes.Structure):
    _fields_ = (("message", ctypes.c_char * 1024),)


class _Field(ctypes.Structure):
    _fields_ = (("key", c_char_p), ("text", c_char_p), ("number", c_double), ("type", c_int))


class _Prediction(ctypes.Structure):
    _fields_ = (
        ("algorithm", c_char_p),
        ("protocol", c_char_p),
        ("basis", c_char_p),
        ("predicted_us", c_double),
        ("low_us", c_double),
        ("high_us", c_double),
        ("channels", c_int),
    )


_OK, _BAD_INPUT, _INCOMPLETE = 0, 2, 4
_ANY_CHANNELS = -1
_WarningFunction = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)
_RowFunction = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(_Field), c_size_t)

# These read a field's text, by its collplan_type.
_READERS: tuple[Callable[[bytes], Any], ...] = (
    lambda _: None,
    os.fsdecode,
    int,
    float,
    lambda text: text == b"true",
)

# These options are given once for each item of a list. The others take a list between commas.
_REPEATED = ("set", "cache", "measurements")

_lib = ctypes.CDLL(str(Path(__file__).parent / "native" / "lib" / "libcollplan.so.1"))
_lib.collplan_version.restype = c_char_p
_lib.collplan_close.restype = None
_lib.collplan_comm_close.restype = None

VERSION: str = _lib.collplan_version().decode()


def _encode(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"expected text without a NUL, got {text!r}")
    return os.fsencode(text)


def _spell(name: str, value: Value) -> list[str]:
    if value is None:
        return []
    if isinstance(value, Mapping):
        items = [f"{key}={item}" for key, item in value.items()]
    elif isinstance(value, Iterable) and not isinstance(value, str):
        items = [str(item) for item in value]
    else:
        items = [str(value)]
    if items and name not in _REPEATED:
        items = [(" " if name == "settings" else ",").join(items)]
    return [f"{name}={item}" for item in items]


def _options(options: Mapping[str, Value]) -> ctypes.Array[c_char_p]:
    words = [_encode(word) for name, value in options.items() for word in _spell(name, value)]
    return (c_char_p * (len(words) + 1))(*words, None)


def _whole(name: str, value: int, kind: type[c_uint64 | c_int]) -> c_uint64 | c_int:
    """Converts a number for C, which would silently cut one that does not fit."""
    if not isinstance(value, numbers.Real) or value % 1 != 0 or kind(int(value)).value != value:
        raise InputError(f"{name}: expected a whole number in range, got {value!r}")
    return kind(int(value))


def _check(status: int, error: _Error) -> None:
    if status != _OK:
        raise (InputError if status == _BAD_INPUT else Error)(os.fsdecode(error.message))


class Context:
    """A collplan_context, and the communicator that may be opened in it."""

    # A context that was never opened has these, which the closing functions accept.
    _handle = _comm = c_void_p()

    def __init__(self, aliases: Mapping[str, str] | None = None) -> None:
        """The aliases replace the names of temporary files in messages and rows."""
        self._aliases = {os.fsencode(k): v.encode() for k, v in (aliases or {}).items()}
        messages: list[str] = []
        error = _Error()
        self._messages = messages
        self._hear = _WarningFunction(lambda _, message: messages.append(os.fsdecode(message)))
        self._handle, self._comm = c_void_p(), c_void_p()
        _check(_lib.collplan_open(self._hear, None, byref(self._handle), byref(error)), error)

    def __del__(self, lib: ctypes.CDLL = _lib) -> None:
        lib.collplan_comm_close(self._comm)
        lib.collplan_close(self._handle)

    def _rename(self, text: bytes) -> bytes:
        for name, alias in self._aliases.items():
            text = text.replace(name, alias)
        return text

    def _finish(self, status: int, error: _Error) -> None:
        error.message = self._rename(error.message)
        if status == _INCOMPLETE:
            self._messages.append(os.fsdecode(error.message))
        while self._messages:
            # The level is that of the caller of the public function.
            warnings.warn(self._messages.pop(0), CollplanWarning, stacklevel=4)
        if status != _INCOMPLETE:
            _check(status, error)

    def ask(self, question: str, options: Mapping[str, Value]) -> list[Row]:
        """Calls the collplan_question of that name, and returns its rows."""
        rows: list[Row] = []
        raised: list[BaseException] = []
        error = _Error()

        def take(_: int, fields: Any, count: int) -> int:
            try:
                cells = ((f.key, _READERS[f.type](self._rename(f.text))) for f in fields[:count])
                rows.append({os.fsdecode(key): value for key, value in cells})
            except BaseException as exception:  # noqa: BLE001 (it cannot cross C, so it is raised below)
                raised.append(exception)
            return len(raised)

        function = getattr(_lib, f"collplan_{question}")
        status = function(self._handle, _options(options), _RowFunction(take), None, byref(error))
        if raised:
            raise raised[0]
        self._finish(status, error)
        return rows

    def open_comm(self, options: Mapping[str, Value]) -> None:
        error = _Error()
        status = _lib.collplan_comm_open(
            self._handle, _options(options), byref(self._comm), byref(error)
        )
        self._finish(status, error)

    def predict(
        self,
        collective: str,
        size: int,
        algorithm: str | None,
        protocol: str | None,
        channels: int | None,
    ) -> Row:
        """Calls collplan_comm_predict, and returns the members of its result."""
        result, error = _Prediction(), _Error()
        count = _ANY_CHANNELS if channels is None else channels
        status = _lib.collplan_comm_predict(
            self._comm,
            _encode(collective),
            _whole("size", size, c_uint64),
            _encode(algorithm or ""),
            _encode(protocol or ""),
            _whole("channels", count, c_int),
            byref(result),
            byref(error),
        )
        _check(status, error)
        return {
            "chosen_algorithm": result.algorithm.decode(),
            "chosen_protocol": result.protocol.decode(),
            "chosen_channels": result.channels,
            "predicted_us": result.predicted_us,
            "low_us": result.low_us,
            "high_us": result.high_us,
            "basis": result.basis.decode(),
        }
