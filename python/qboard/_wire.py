"""Messages between Python and `widget.js`. Arrays travel as bytes in both directions."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np


def plain(value: Any, place: str) -> Any:
    """Copies a value into what JSON can hold. `place` names it in an error."""
    if type(value) in (str, int, bool) or (isinstance(value, bytes) and place.endswith(".text")):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist(), place)
    if isinstance(value, float) and not math.isfinite(value):
        # JSON has no such numbers, and the board reads these words.
        return json.dumps(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {name_of(key): plain(item, f"{place}.{key}") for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, place) for item in value]
    if hasattr(value, "__array__"):
        return plain(np.asarray(value), place)
    raise TypeError(f"{place} must be a number, text, a list or a dict, not {type(value).__name__}")


def name_of(key: Any) -> str:
    """Names a state or an action. Keys that are equal in Python, such as `(5, True)` and `(5, 1)`, get one name."""
    if type(key) in (str, int):
        return str(key)
    if isinstance(key, np.ndarray | np.generic):
        key = key.tolist()
    if isinstance(key, Mapping):
        return ", ".join(f"{part}={name_of(key[part])}" for part in sorted(key))
    if isinstance(key, list | tuple):
        return f"({', '.join(map(name_of, key))})"
    if isinstance(key, int) or (isinstance(key, float) and key.is_integer()):
        return str(int(key))
    return str(key)


def with_buffers(value: Any) -> Any:
    """Replaces the arrays in nested dicts with their bytes, which ipywidgets sends outside the JSON."""
    if isinstance(value, np.ndarray):
        return {"shape": list(value.shape), "data": value.astype("<f8", copy=False).tobytes()}
    if isinstance(value, dict):
        return {key: with_buffers(item) for key, item in value.items()}
    return value


class Inbox:
    """Joins the pieces of the browser's messages. A Jupyter server drops the connection on one of over 10 MB."""

    def __init__(self) -> None:
        self._begun: dict[str, bytearray] = {}

    def add(self, header: Mapping[str, Any], piece: bytes | memoryview) -> Any:
        """Gives the message once its last piece has come, and until then `None`."""
        whole = self._begun.setdefault(header["id"], bytearray())
        whole += piece
        return _unpack(self._begun.pop(header["id"])) if header["last"] else None


def _unpack(whole: bytearray) -> Any:
    """Reads what `pack` in `widget.js` has written."""
    end = 4 + int.from_bytes(whole[:4], "little")

    def revive(item: dict[str, Any]) -> Any:
        if not isinstance(item.get("$array"), list):
            return item
        kind, offset, count = item["$array"]
        return np.frombuffer(whole, kind, count, end + offset).copy()

    return json.loads(whole[4:end], object_hook=revive)
