"""Results, as NumPy arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

MOST_NAMED_STATES = 8


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean over the runs at each `x`, with its 95% interval from `low` to `high`."""

    x: Floats
    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Your own Q table or policy, against the optimal one."""

    exact: "Result"
    """The optimal values, Q and policy."""
    error: Floats
    """Your Q minus the exact Q. For a policy, its values minus the optimal values."""
    largest_error: float
    """The largest absolute error among the `counted` states."""
    counted: Indices
    """The states that are not terminal. For an environment, only those that an agent can reach."""
    wrong: Indices
    """The counted states in which you may take an action that is not optimal."""
    summary: str
    """The sentences that are shown under the board."""

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a scenario gives at its end. The tables are those of the first run."""

    label: str
    states: list[str]
    actions: list[str]
    values: Floats
    """`values[s]`, by position in `states`."""
    q: Floats
    """`q[s, a]`. It is NaN where an action is unavailable."""
    best: Flags
    """`best[s, a]` is true for every action that is best, given `values`."""
    policy: Indices
    """`policy[s]` is the first best action. It is -1 in a terminal state."""
    policies: Indices | None
    """For a finite horizon, `policies[n - 1]` is `policy` with n steps left."""
    curves: dict[str, Curve]
    regrets: Floats | None
    """For bandits, the final regret of each run."""
    start_value: float | None
    """With hidden state, the value of the starting belief."""
    sweep: dict[str, Any] | None
    """In a parameter study, its `key`, this `value`, and a `summary` of each curve."""
    comparison: Comparison | None
    """This is there if you gave your own `q` or `policy`."""
    runs: int
    steps: int
    warnings: list[str]

    def __repr__(self) -> str:
        lines = [f"Result of {self.label}"]
        for name in ("values", "policy"):
            start = f"  {name}: "
            array = getattr(self, name)
            lines.append(start + np.array2string(array, 100, precision=4, threshold=40, prefix=start))
        lines.append(f"  q: an array of shape {self.q.shape}")
        lines += [f"  curves: {', '.join(self.curves)}"] if self.curves else []
        lines += [f"  comparison: {self.comparison}"] if self.comparison else []
        return "\n".join(lines + [f"  warning: {warning}" for warning in self.warnings])


def read_result(sent: Mapping[str, Any], reachable: set[int] | None = None) -> Result:
    """Reads what `flatten` in `widget.js` has written."""
    shape = len(sent["states"]), len(sent["actions"])
    best = sent["best"].reshape(shape).astype(bool)
    return Result(
        **{key: sent[key] for key in ("label", "states", "actions", "values", "runs", "steps", "warnings")},
        q=sent["q"].reshape(shape),
        best=best,
        policy=np.where(best.any(axis=1), best.argmax(axis=1), -1),
        policies=sent["policies"].reshape(-1, shape[0]).astype(np.intp) if "policies" in sent else None,
        curves={name: Curve(**curve) for name, curve in sent["curves"].items()},
        regrets=sent.get("regrets"),
        start_value=sent.get("start_value"),
        sweep=sent.get("sweep"),
        comparison=_compare(sent, reachable) if "exact" in sent else None,
    )


def _compare(sent: Mapping[str, Any], reachable: set[int] | None) -> Comparison:
    exact, is_policy = read_result(sent["exact"]), "taken" in sent
    taken = sent["taken" if is_policy else "best"].reshape(exact.q.shape).astype(bool)
    error = sent["values"] - exact.values if is_policy else sent["q"].reshape(exact.q.shape) - exact.q
    counted = np.flatnonzero(exact.best.any(axis=1))
    live = len(counted)
    if reachable is not None:
        counted = counted[np.isin(counted, list(reachable))]
    wrong = counted[(taken & ~exact.best).any(axis=1)[counted]]
    sizes = np.nan_to_num(np.abs(error[counted]))
    largest = float(sizes.max(initial=0))

    subject = "Your policy" if is_policy else "The greedy policy of your Q table"
    which = "are not terminal" if len(counted) == live else "an agent can reach and act in"
    summary = f"{subject} takes an optimal action in {len(counted) - len(wrong):,} of the {len(counted):,} states"
    summary += f" that {which}."
    if len(wrong):
        names = [exact.states[state] for state in wrong[:MOST_NAMED_STATES]]
        more = f" and {len(wrong) - len(names):,} more" if len(wrong) > len(names) else ""
        summary += f" It may take another action in state{'s' * (len(wrong) > 1)} {', '.join(names)}{more}."
    # The exact values are themselves only this close.
    if largest < 1e-5:
        summary += f" {'Its values' if is_policy else 'Your Q values'} match the optimal ones."
    else:
        row, *column = np.unravel_index(sizes.argmax(), sizes.shape)
        place = (counted[row], *column)
        state = exact.states[place[0]]
        if is_policy:
            summary += f" It loses most in state {state}, where its value is"
        else:
            summary += f" The largest error is in state {state}, for action {exact.actions[place[1]]}, where your Q is"
        right = (exact.values if is_policy else exact.q)[place]
        digits = max(3, 1 - int(np.floor(np.log10(largest))))
        summary += f" {right + error[place]:.{digits}f} and the optimal value is {right:.{digits}f}."
    return Comparison(exact, error, largest, counted, wrong, summary)
