import json

import numpy as np
import pytest

from qboard import _widget


@pytest.fixture(autouse=True)
def _script(tmp_path, monkeypatch):
    """qboard.js is only in the wheel. `tests/e2e/notebook.test.mjs` tests that, in a browser."""
    (tmp_path / "qboard.js").write_text("")
    monkeypatch.setattr(_widget, "HERE", tmp_path)
    monkeypatch.setattr(_widget.Script, "_shared", None)


@pytest.fixture
def post():
    """Sends a board a message as `widget.js` does, in several pieces."""

    def post(board, **message):
        body = bytearray()

        def pack(array):
            place = [array.dtype.str, len(body), array.size]
            body.extend(array.tobytes())
            return {"$array": place}

        text = json.dumps(message, default=pack).encode()
        whole = len(text).to_bytes(4, "little") + text + body
        for start in range(0, len(whole), 50):
            header = {"id": "1", "last": start + 50 >= len(whole)}
            board.widget._handle_custom_msg(header, [memoryview(whole[start : start + 50])])

    return post


@pytest.fixture
def result_of():
    """Makes the browser's form of a result from a Q table."""

    def result_of(q):
        q = np.array(q, float)
        values = np.nan_to_num(np.fmax.reduce(q, axis=1))
        return {
            "label": "Test",
            "runs": 1,
            "steps": 0,
            "warnings": [],
            "curves": {},
            "states": [f"s{state}" for state in range(len(q))],
            "actions": ["a", "b"],
            "values": values,
            "q": q,
            "best": (q == values[:, None]).astype("u1"),
        }

    return result_of
