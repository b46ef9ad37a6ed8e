"""Reads the model of a Gymnasium environment, or estimates one. Gymnasium itself is never imported."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._wire import name_of, plain
from ._worlds import distribution

SAMPLES = 100_000
RESETS = 1000
# An environment without a time limit might never come back to its start.
LONGEST_EPISODE = 1000
# A transition with more different rewards than this gets their mean.
MOST_REWARDS = 8
# These wrappers leave observations, actions and rewards alone.
HARMLESS_WRAPPERS = {
    *("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"),
    *("RecordVideo", "RenderCollection", "HumanRendering"),
}
# Gymnasium has these only in its documentation.
ACTIONS = {
    "FrozenLakeEnv": ["left", "down", "right", "up"],
    "CliffWalkingEnv": ["up", "right", "down", "left"],
    "TaxiEnv": ["south", "north", "east", "west", "pickup", "dropoff"],
    "BlackjackEnv": ["stick", "hit"],
}


def is_environment(source: Any) -> bool:
    return all(hasattr(source, name) for name in ("reset", "step", "action_space"))


def time_limit(env: Any) -> int | None:
    limits = [vars(layer).get("_max_episode_steps") for layer in _layers(env)]
    return min((int(limit) for limit in limits if limit), default=None)


def read_environment(env: Any, samples: int | None, seed: int) -> tuple[dict[str, Any], bool]:
    """Gives the world, and whether it may lack some of the environment's states."""
    if isinstance(env, type):
        raise TypeError(f"{env.__name__} is a class. Make an environment from it first: {env.__name__}().")
    if hasattr(env, "single_action_space"):
        raise TypeError("This is a vector of environments. Show a single one, from gymnasium.make.")
    if not _is_a(env.action_space, "Discrete"):
        raise TypeError(f"The action space must be Discrete, but it is {env.action_space}.")
    space = getattr(env, "observation_space", None)
    if not _is_countable(space):
        raise TypeError(
            f"The observations must be whole numbers, but the observation space is {space}. "
            "Use an ObservationWrapper that puts them into bins."
        )
    if samples is not None and (not isinstance(samples, int | np.integer) or samples < 1):
        raise ValueError(f"samples must be a whole number that is at least 1, not {samples!r}.")

    *wrappers, core = _layers(env)
    reason = _why_sample(wrappers, core) if samples is None else ""
    world = _from_table(env, core, seed) if reason is None else _sample(env, samples or SAMPLES, seed, reason)
    if not any(_is_a(wrapper, "ActionWrapper") for wrapper in wrappers):
        names = _action_names(core)
        if len(names) == env.action_space.n:
            world["actions"] = names
            is_observed = space is core.observation_space and not any(
                _is_a(each, "ObservationWrapper") for each in wrappers
            )
            # A grid is drawn only with all four actions in each cell, and a sample may lack some.
            if is_observed and all(len(actions) in (0, 4) for actions in world["gymnasium"]):
                world |= _map(core)
    return world, not _is_a(space, "Discrete")


def reachable(world: Any) -> set[int] | None:
    """Gives the states in which an agent can ever have to act, if the world is a Gymnasium table."""
    if not (isinstance(world, dict) and isinstance(world.get("start"), dict)):
        return None
    table = world.get("gymnasium")
    if not isinstance(table, list):
        return None
    names = world.get("states") or map(str, range(len(table)))
    waiting = [state for state, name in enumerate(names) if name in world["start"]]
    found = set(waiting)
    while waiting:
        actions = table[waiting.pop()]
        for outcomes in actions.values() if isinstance(actions, dict) else actions:
            new = {state for chance, state, _, ended in outcomes if chance and not ended} - found
            found |= new
            waiting += new
    return found


def _is_a(thing: Any, *names: str) -> bool:
    return any(kind.__name__ in names for kind in type(thing).__mro__)


def _is_countable(space: Any) -> bool:
    if _is_a(space, "Tuple", "Dict"):
        return all(map(_is_countable, space.spaces.values() if _is_a(space, "Dict") else space.spaces))
    return _is_a(space, "Discrete", "MultiDiscrete", "MultiBinary", "Box") and np.dtype(space.dtype).kind in "biu"


def _layers(env: Any) -> list[Any]:
    """Lists the wrappers from the outside in, and then the environment itself."""
    return [env, *_layers(env.env)] if _is_a(env, "Wrapper") else [env]


def _why_sample(wrappers: list[Any], core: Any) -> str | None:
    """Gives `None` if the table P says what the environment does."""
    table = getattr(core, "P", None)
    is_numbered = all(
        _is_a(space, "Discrete") and getattr(space, "start", 0) == 0
        for space in (core.observation_space, core.action_space)
    )
    if not (is_numbered and _is_gymnasium_table(table)):
        return "The environment has no table P in Gymnasium's form. "
    for wrapper in wrappers:
        if type(wrapper).__name__ not in HARMLESS_WRAPPERS:
            return f"The table P does not include the wrapper {type(wrapper).__name__}. "
    is_built_in = any(_is_a(core, name) for name in ACTIONS)
    if is_built_in and not all(method.__module__.startswith("gym") for method in (core.step, core.reset)):
        return f"The table P does not include the changes in {type(core).__name__}. "
    if getattr(core, "fickle_passenger", False):
        return "The table P does not include the fickle passenger. "
    return None


def _is_gymnasium_table(table: Any) -> bool:
    try:
        outcomes = (outcome for actions in _items(table) for listed in _items(actions) for outcome in listed)
        return len(next(outcomes)) == 4
    except (TypeError, StopIteration):
        return False


def _items(collection: Any) -> Any:
    return collection.values() if isinstance(collection, Mapping) else collection


def _action_names(core: Any) -> list[str]:
    if hasattr(core, "get_action_meanings"):
        return [str(name) for name in core.get_action_meanings()]
    return next((list(names) for kind, names in ACTIONS.items() if _is_a(core, kind)), [])


def _map(core: Any) -> dict[str, Any]:
    if _is_a(core, "FrozenLakeEnv") and hasattr(core, "desc"):
        cells = np.asarray(core.desc).astype(str)
    elif _is_a(core, "CliffWalkingEnv") and hasattr(core, "_cliff"):
        cells = np.where(core._cliff, "C", ".")
        cells.flat[[core.start_state_index, -1]] = ["S", "G"]
    else:
        return {}
    directions = next(names for kind, names in ACTIONS.items() if _is_a(core, kind))
    return {"map": {"grid": ["".join(row) for row in cells], "directions": list(directions)}}


def _from_table(env: Any, core: Any, seed: int) -> dict[str, Any]:
    count = int(core.observation_space.n)
    if isinstance(core.P, Mapping):
        if strangers := [state for state in core.P if state not in range(count)]:
            raise ValueError(f"The table P has the state {strangers[0]!r}, which is not in {core.observation_space}.")
        table = [core.P.get(state, {}) for state in range(count)]
    else:
        table = core.P
    world = {"gymnasium": plain(table, "P")}
    chances = getattr(core, "initial_state_distrib", getattr(core, "isd", None))
    if chances is not None:
        return {**world, "start": distribution(chances)}
    starts = Counter(name_of(_reset(env, None if index else seed)[0]) for index in range(RESETS))
    if len(starts) > 1:
        world["note"] = f"The probabilities of the start states were estimated from {RESETS:,} resets."
    return {**world, "start": _shares(starts)}


def _shares(counts: Counter[str]) -> dict[str, float]:
    total = counts.total()
    return {name: count / total for name, count in counts.items()}


def _reset(env: Any, seed: int | None) -> tuple[Any, Any]:
    try:
        answer = env.reset(seed=seed)
    except TypeError as error:
        error.add_note("Qboard calls env.reset(seed=...), as Gymnasium does.")
        raise
    if not (isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Mapping)):
        raise TypeError("env.reset must return (observation, info), as in Gymnasium.")
    return answer


def _sample(env: Any, samples: int, seed: int, reason: str) -> dict[str, Any]:
    """Takes random actions, and counts what follows."""
    if getattr(env, "render_mode", None) == "human":
        raise ValueError(f'{reason}Sampling would draw every step. Make the environment without render_mode="human".')
    first, count = int(getattr(env.action_space, "start", 0)), int(env.action_space.n)
    chooser, starts = random.Random(seed), Counter[str]()
    rewards: dict[tuple[str, int], dict[tuple[str, bool], Counter[float]]] = defaultdict(lambda: defaultdict(Counter))
    # These are the states in which an episode went on, or would have without a time limit.
    live: set[str] = set()
    order: dict[str, Any] = {}

    def see(observation: Any) -> str:
        name = name_of(observation)
        if name not in order:
            order[name] = _flat(observation)
        return name

    moves_left, longest = 0, time_limit(env) or LONGEST_EPISODE
    for index in range(samples):
        if moves_left == 0:
            observation, info = _reset(env, None if index else seed)
            state, moves_left = see(observation), longest
            starts[state] += 1
        mask = info.get("action_mask") if isinstance(info, Mapping) else None
        allowed = (mask is not None and np.flatnonzero(mask).tolist()) or range(count)
        # A state that is seldom seen should still have each of its actions tried.
        action = chooser.choice([action for action in allowed if (state, action) not in rewards] or allowed)
        answer = env.step(first + action)
        if len(answer) != 5:
            raise TypeError("env.step must return (observation, reward, terminated, truncated, info), as in Gymnasium.")
        observation, reward, terminated, truncated, info = answer
        successor = see(observation)
        rewards[state, action][successor, bool(terminated)][float(reward)] += 1
        if not terminated:
            live.add(successor)
        state, moves_left = successor, 0 if terminated or truncated else moves_left - 1

    space = env.observation_space
    if _is_a(space, "Discrete"):
        # States that were not seen stay, so that an observation is still an index into the result.
        lowest = int(getattr(space, "start", 0))
        names = [str(lowest + state) for state in range(space.n)]
        if strangers := sorted(order.keys() - set(names)):
            raise ValueError(f"The environment gave the observation {strangers[0]}, which is not in {space}.")
    else:
        names = sorted(order, key=order.__getitem__)
    numbers = {name: number for number, name in enumerate(names)}
    table: list[dict[str, Any]] = [{} for _ in names]
    for (state, action), outcomes in sorted(rewards.items()):
        tries = sum(counts.total() for counts in outcomes.values())
        table[numbers[state]][str(action)] = [
            [times / tries, numbers[successor], plain(reward, "reward"), ended]
            for (successor, ended), counts in outcomes.items()
            for reward, times in _few(counts).items()
        ]

    note = f"{reason}This model was sampled from {samples:,} random steps, so its numbers are estimates."
    if unexplored := sum(not table[numbers[state]] for state in live):
        note += f" States that were reached but never left count as terminal: {unexplored:,}."
    if untried := sum(count - len(actions) for actions in table if actions):
        note += f" Pairs of state and action that were never tried are left out: {untried:,}."
    world = {"gymnasium": table, "states": names, "start": _shares(starts), "note": note}
    return {**world, "actions": [str(first + action) for action in range(count)]}


def _few(counts: Counter[float]) -> Mapping[float, int]:
    if len(counts) <= MOST_REWARDS:
        return counts
    return {sum(reward * times for reward, times in counts.items()) / counts.total(): counts.total()}


def _flat(observation: Any) -> list[Any]:
    """Gives the numbers in an observation, to sort by."""
    if isinstance(observation, Mapping):
        observation = tuple(observation[key] for key in sorted(observation))
    if isinstance(observation, tuple):
        return [number for part in observation for number in _flat(part)]
    return list(np.ravel(observation).tolist())
