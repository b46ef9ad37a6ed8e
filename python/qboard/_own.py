"""The student's own Q table or policy. Only the browser knows a world's names, so `widget.js` matches these to them."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ._wire import name_of
from ._worlds import is_table, numbers


def read_q(table: Any, seen: Collection[str] | None) -> dict[str, Any]:
    """Gives a matrix, with the names of its rows and columns if it has any. NaN is an entry that was not given.

    `seen` has the states of a sampled world that may lack some. Rows for other states are dropped.
    """
    if is_table(table) and hasattr(table, "index"):
        table = table.to_dict("index")
    if not isinstance(table, Mapping):
        array = numbers(table, "q")
        if array.ndim < 2:
            raise ValueError(f"q has the shape {array.shape}. It needs a row for each state, with a Q for each action.")
        if array.ndim == 2:
            return {"kind": "q", "matrix": array}
        table = {state: array[state] for state in np.ndindex(array.shape[:-1])}

    rows: dict[str, dict[str, Any]] = {}
    lengths = set()
    for key, row in table.items():
        if isinstance(row, Mapping):
            rows[name_of(key)] = {name_of(action): value for action, value in row.items()}
        elif np.ndim(row) == 1:
            rows[name_of(key)] = {str(action): value for action, value in enumerate(row)}
            lengths.add(len(row))
        elif isinstance(key, tuple) and len(key) == 2:
            rows.setdefault(name_of(key[0]), {})[name_of(key[1])] = row
        else:
            raise ValueError(f"q[{key!r}] must hold a Q for each action, unless the keys are pairs (state, action).")
    if len(lengths) > 1:
        raise ValueError(f"The rows of q must be equally long, but their lengths are {sorted(lengths)}.")
    rows = _among(rows, seen, "q")
    actions = list(dict.fromkeys(action for row in rows.values() for action in row))
    matrix = numbers([[row.get(action, np.nan) for action in actions] for row in rows.values()], "q")
    # The entries of a list go by position, even where the actions are named by other numbers.
    return {"kind": "q", "matrix": matrix, "states": list(rows), "actions": None if lengths else actions}


def read_policy(policy: Any, seen: Collection[str] | None) -> dict[str, Any]:
    """Gives the actions of each state. A number is a position, and text is a name."""
    if hasattr(policy, "to_dict") and getattr(policy, "ndim", None) == 1:
        policy = policy.to_dict()
    if isinstance(policy, Mapping):
        rows = {name_of(state): _actions(state, row) for state, row in policy.items() if state != "*"}
        rows = _among(rows, seen, "policy") if rows or "*" not in policy else rows
        return {"kind": "policy", "rows": list(rows.values()), "states": list(rows), "otherwise": policy.get("*")}
    if not isinstance(policy, list | tuple) or _is_matrix(policy):
        policy = np.asarray(policy)
        if policy.ndim == 0:
            raise TypeError(f"policy must be an array, a list or a dict, not {type(policy.item()).__name__}.")
        if seen is not None and policy.ndim > 1 and policy.ndim == min(seen).count(",") + 1:
            # An observation is a tuple, and there is an index for each of its parts.
            return read_policy({state: policy[state] for state in np.ndindex(policy.shape)}, seen)
        if policy.ndim == 2 and policy.dtype.kind in "iu" and (policy.shape[1] == 1 or policy.max() > 1):
            # These cannot be probabilities. They are actions, laid out as the grid is.
            policy = policy.ravel()
        elif policy.ndim == 2 and policy.dtype.kind in "iu":
            policy = policy.astype(float)
    return {"kind": "policy", "rows": [_actions(state, row) for state, row in enumerate(policy)]}


def _is_matrix(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Tells nested lists that stand for an array from those that list each state's actions."""
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return False
    return len(set(map(len, rows))) == 1 and np.asarray(rows).dtype.kind in "biuf"


def _among(rows: dict[str, Any], seen: Collection[str] | None, place: str) -> dict[str, Any]:
    if not rows:
        raise ValueError(f"{place} is empty.")
    kept = rows if seen is None else {state: row for state, row in rows.items() if state in seen}
    if seen is not None and not kept:
        raise ValueError(
            f"No state in {place} is a state of this world. {place} has states such as {next(iter(rows))}, "
            f"and the world has states such as {min(seen)}."
        )
    return kept


def _actions(state: Any, row: Any) -> list[int | str]:
    if isinstance(row, set | frozenset):
        row = sorted(row)
    if isinstance(row, Mapping):
        return [_action(state, list(row)[index]) for index in _support(state, list(row.values()))]
    if np.ndim(row) == 0:
        # `Result.policy` has -1 in terminal states.
        return [] if row is None or name_of(row) in ("-1", "nan") else [_action(state, row)]
    if np.asarray(row).dtype.kind in "fb" and len(row):
        return list(_support(state, row))
    return [_action(state, action) for action in row]


def _action(state: Any, action: Any) -> int | str:
    if isinstance(action, str):
        return str(action)
    if np.ndim(action) != 0 or not name_of(action).isdecimal():
        raise ValueError(f"policy has {action} for state {state}. An action is a name, or a whole number from 0.")
    return int(action)


def _support(state: Any, row: Any) -> list[int]:
    """Finds the actions that a row of probabilities, or of booleans, takes."""
    chances = numbers(row, "policy")
    taken = chances[chances != 0]
    if np.asarray(row).dtype.kind != "b" and taken.size:
        if not np.isclose(taken.sum(), 1, atol=1e-4):
            raise ValueError(f"The probabilities in policy sum to {taken.sum():g} in state {state}, not to 1.")
        if not np.allclose(taken, taken[0], atol=1e-4):
            raise ValueError(
                f"policy has the probabilities {chances.tolist()} in state {state}. A board can show only a policy "
                "whose actions in a state are equally likely. For the likeliest actions, use policy.argmax(axis=1)."
            )
    return [int(action) for action in np.flatnonzero(chances)]
