"""Turns what Python users have into a scenario's `world`. Checking the model is left to the board."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._wire import name_of, plain

Floats = NDArray[np.float64]

# These keyword arguments belong inside the world.
OPTIONS = ("states", "actions", "start", "terminal", "layout", "columns", "map", "note")
COLUMNS = ("state", "action", "next_state", "probability", "reward")


def is_table(source: Any) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "to_csv") or hasattr(source, "write_csv"))


def is_sparse(source: Any) -> bool:
    return hasattr(source, "tocoo")


def numbers(source: Any, place: str) -> Floats:
    """Copies an array, so that later changes to the original do not reach the board."""
    try:
        if np.iscomplexobj(source):
            raise TypeError("it holds complex numbers")
        array = np.array(source.toarray() if is_sparse(source) else source, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{place} must be an array of numbers, with rows of equal length: {error}") from None
    array.flags.writeable = False
    return array


def read_world(source: Any, layout: Any = None) -> Any:
    """Reads anything but an environment."""
    if isinstance(source, str) and "\n" not in source and not Path(source).suffix:
        return source
    if isinstance(source, str | os.PathLike) or is_table(source):
        return read_text(source, "world")
    if isinstance(source, tuple) and len(source) == 2 and not isinstance(source[0], str):
        return _read_dict({"P": source[0], "R": source[1]}, layout)
    if isinstance(source, Mapping):
        is_gymnasium = source and all(isinstance(key, int | np.integer) for key in source)
        return _read_dict({"gymnasium": source} if is_gymnasium else source, layout)
    if isinstance(source, list | tuple) and source and all(isinstance(row, str) for row in source):
        return {"grid": list(source)}
    if isinstance(source, list) and not _holds_sparse(source) and not _holds_matrices(source):
        return {"transitions": plain(source, "transitions")}
    if isinstance(source, np.ndarray | list) or is_sparse(source):
        raise TypeError("Transition probabilities need rewards too. Write qboard.show(P, R).")
    raise TypeError(
        "The world must be the name of a built-in world, the arrays P and R, a DataFrame, a file, a dict "
        f"or a Gymnasium environment, not {type(source).__name__}."
    )


def read_text(source: Any, place: str) -> Any:
    """Gives a table as text and a file as bytes, so that the board's one reader decides what they hold."""
    if is_table(source):
        if not hasattr(source, "to_csv"):
            return {"text": source.write_csv()}
        # An index holds data only if it has a name, and pandas numbers the columns that have none.
        has_headings = not all(isinstance(heading, int) for heading in source.columns)
        return {"text": source.to_csv(index=any(source.index.names), header=has_headings, lineterminator="\n")}
    if isinstance(source, str) and "\n" in source:
        return {"text": source}
    if isinstance(source, str | os.PathLike):
        return {"text": Path(source).read_bytes()}
    return plain(source, place)


def with_options(world: Any, options: Mapping[str, Any]) -> Any:
    """Adds names, starts and the like to a world. `None` takes one out."""
    if not options:
        return world
    before: dict[str, Any] = {"name": world} if isinstance(world, str) else world
    world = {**before, **{key: plain(value, key) for key, value in options.items()}}
    for key in ("states", "actions"):
        if isinstance(options.get(key), list | tuple):
            world[key] = [name_of(name) for name in options[key]]
    if isinstance(world.get("states"), list) and isinstance(before.get("start"), dict) and "start" not in options:
        # The start distribution goes by name, so it must follow the new names.
        old = before.get("states") or map(str, range(len(world["states"])))
        renamed = dict(zip(old, world["states"], strict=False))
        world["start"] = {renamed.get(state, state): chance for state, chance in before["start"].items()}
    start = world.get("start")
    if isinstance(start, list) and any(isinstance(chance, float) for chance in start):
        world["start"] = distribution(start, world.get("states"))
    return {key: value for key, value in world.items() if value is not None}


def distribution(chances: Any, names: Any = None) -> dict[str, float]:
    """Turns a vector of probabilities into the scenario's form, which goes by name."""
    names = names if isinstance(names, list) else range(len(chances))
    if len(names) != len(chances):
        raise ValueError(f"start has {len(chances)} probabilities, but there are {len(names)} states.")
    return {str(name): plain(chance, "start") for name, chance in zip(names, chances, strict=True) if chance != 0}


def _holds_sparse(source: Any) -> bool:
    is_list = isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.dtype == object)
    return is_list and any(map(is_sparse, source))


def _holds_matrices(source: list[Any]) -> bool:
    first = source[0] if source else None
    return isinstance(first, np.ndarray | list) and len(first) > 0 and isinstance(first[0], np.ndarray | list)


def _read_dict(source: Mapping[str, Any], layout: Any) -> dict[str, Any]:
    world, transitions = dict(source), source.get("transitions")
    arrays: dict[str, Any] = {}
    if is_sparse(world.get("P")) or _holds_sparse(world.get("P")):
        if (layout or world.pop("layout", "python")) != "python":
            raise ValueError("layout is for dense arrays. Give sparse matrices as a list, with one for each action.")
        if "R" not in world:
            raise ValueError("Transition probabilities need rewards too. Write qboard.show(P, R).")
        arrays = _from_sparse(world.pop("P"), world.pop("R"))
    elif isinstance(transitions, Mapping):
        del world["transitions"]
        arrays = {"transitions": {key: _array_or_json(column, key) for key, column in transitions.items()}}
    else:
        arrays = {key: _array_or_json(world.pop(key), key) for key in ("P", "R") if key in world}
    options = {key: world.pop(key) for key in OPTIONS if key in world}
    return dict(with_options({**arrays, **plain(world, "world")}, options))


def _array_or_json(source: Any, place: str) -> Any:
    """A saved scenario holds its arrays as objects, a matrix may be printed text, and a column may hold names."""
    has_names = place not in ("P", "R") and np.asarray(source).dtype.kind in "UO"
    return plain(source, place) if isinstance(source, Mapping | str) or has_names else numbers(source, place)


def _from_sparse(P: Any, R: Any) -> dict[str, Any]:
    """Lists the entries of one matrix for each action, without ever making them dense."""
    matrices = [P] if is_sparse(P) else list(P)
    count = np.shape(matrices[0])[0]
    if is_sparse(R) and R.shape == (count, count) and len(matrices) == 1:
        R = [R]
    rewards: Any = list(R) if _holds_sparse(R) else numbers(R, "R")
    shape = (len(rewards), *np.shape(rewards[0])) if isinstance(rewards, list) else rewards.shape
    allowed = [(count,), (count, len(matrices)), (len(matrices), count, count)]
    if shape not in allowed:
        raise ValueError(f"R has the shape {shape}. It must be {allowed[0]}, {allowed[1]} or {allowed[2]}.")

    parts = []
    for action, matrix in enumerate(matrices):
        if np.shape(matrix) != (count, count):
            raise ValueError(f"P[{action}] has the shape {np.shape(matrix)}. It must be {(count, count)}.")
        state, successor = matrix.nonzero() if is_sparse(matrix) else np.nonzero(matrix)
        # A sparse matrix may list an entry twice.
        state, successor = np.divmod(np.unique(state.astype(np.int64) * count + successor), count)
        if len(shape) == 3:
            reward = _entries(rewards[action], state, successor)
        else:
            reward = rewards[state] if len(shape) == 1 else rewards[state, action]
        rows = np.array([state, np.full(len(state), action), successor, _entries(matrix, state, successor), reward])
        # As in dense arrays, these rewards mark an action that is unavailable.
        parts.append(rows[:, ~np.isin(state, state[np.isnan(reward) | np.isneginf(reward)])])
    columns = dict(zip(COLUMNS, np.concatenate(parts, axis=1), strict=True))

    if len(shape) == 1:
        lost = np.setdiff1d(np.flatnonzero(np.isfinite(rewards) & (rewards != 0)), columns["state"])
        if lost.size:
            raise ValueError(
                f"State {lost[0]} has a reward in R, but no transitions in P. With sparse matrices a reward is paid "
                "on a transition, so give this state a transition to a last state that has no reward."
            )
    return {
        "transitions": {key: numbers(column, key) for key, column in columns.items()},
        # Without names, a state or an action that has no entries would be missing from the result.
        "states": [str(state) for state in range(count)],
        "actions": [str(action) for action in range(len(matrices))],
    }


def _entries(matrix: Any, rows: NDArray[Any], columns: NDArray[Any]) -> Floats:
    if not len(rows):
        return np.zeros(0)
    return np.asarray((matrix.tocsr() if is_sparse(matrix) else np.asarray(matrix))[rows, columns], float).ravel()
