"""Writes a million transitions to a folder in several forms, and prints how long pandas and json take to read them."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

STATES, ACTIONS, BRANCHING = 10_000, 10, 10


def transitions() -> pd.DataFrame:
    random = np.random.default_rng(15)
    state, action, _ = np.indices((STATES, ACTIONS, BRANCHING)).reshape(3, -1)
    return pd.DataFrame(
        {
            "state": state,
            "action": action,
            "next_state": random.integers(STATES, size=len(state)),
            "probability": random.dirichlet(np.ones(BRANCHING), STATES * ACTIONS).ravel(),
            "reward": random.random(STATES * ACTIONS).repeat(BRANCHING),
        }
    )


def median_ms(read: Callable[[], object]) -> float:
    times = []
    for _ in range(4):
        started = time.perf_counter()
        read()
        times.append(1e3 * (time.perf_counter() - started))
    return statistics.median(times[1:])


folder, frame = Path(sys.argv[1]), transitions()
named = frame.assign(state="room " + frame.state.astype(str), next_state="room " + frame.next_state.astype(str))
frame.to_csv(folder / "numbers.csv", index=False)
named.to_csv(folder / "names.csv", index=False)
(folder / "rows.json").write_text(json.dumps(list(frame.itertuples(index=False))))
(folder / "records.json").write_text(json.dumps(frame.to_dict("records")))
frame.to_numpy(float).T.copy().tofile(folder / "columns.bin")

peers = {name: median_ms(lambda path=folder / name: pd.read_csv(path)) for name in ("numbers.csv", "names.csv")}
for name in ("rows.json", "records.json"):
    text = (folder / name).read_text()
    peers[name] = median_ms(lambda text=text: json.loads(text))
print(json.dumps(peers))
