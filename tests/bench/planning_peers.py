"""Makes the planning benchmark's models and times QuantEcon and mdpsolver on them. Prints one JSON line a model."""

import json
import time

import mdpsolver
import numpy as np
import scipy.sparse as sparse
from quantecon.markov import DiscreteDP

GAMMA, ERROR, SLIP = 0.99, 1e-6, 0.1
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
random = np.random.default_rng(2027)


def maze(side):
    """A depth-first maze, with corridors one cell wide."""
    is_open = np.zeros((side, side), bool)
    is_open[0, 0], trail = True, [(0, 0)]
    while trail:
        y, x = trail[-1]
        ways = [(y + 2 * dy, x + 2 * dx) for dy, dx in MOVES]
        ways = [way for way in ways if 0 <= min(way) and max(way) < side and not is_open[way]]
        if ways:
            trail.append(ways[random.integers(len(ways))])
            is_open[trail[-1]] = is_open[(y + trail[-1][0]) // 2, (x + trail[-1][1]) // 2] = True
        else:
            trail.pop()
    return is_open


def grid_model(is_open, goal_share):
    """−1 a move until the goal, which lies that share of the way through the states."""
    ys, xs = np.nonzero(is_open)
    count, states = len(ys), np.arange(len(ys))
    goal = int(goal_share * (count - 1))
    numbers = np.full(np.add(is_open.shape, 2), -1)
    numbers[ys + 1, xs + 1] = states
    ends = [numbers[ys + 1 + dy, xs + 1 + dx] for dy, dx in MOVES]
    ends = [np.where((end < 0) | (states == goal), states, end) for end in ends]
    successors = np.stack([np.stack([ends[(a + turn) % 4] for turn in (0, 1, 3)], 1) for a in range(4)], 1)
    rewards = np.where(states == goal, 0.0, -1.0)[:, None].repeat(4, 1)
    cells = np.where(is_open, ".", "#")
    cells[ys[goal], xs[goal]] = "G"
    world = {"grid": ["".join(row) for row in cells], "slip": SLIP, "step_reward": -1}
    return world, successors, np.broadcast_to([1 - 2 * SLIP, SLIP, SLIP], successors.shape), rewards


def random_model(count, actions, branching):
    successors = random.integers(count, size=(count, actions, branching))
    chances, rewards = random.dirichlet(np.ones(branching), (count, actions)), random.random((count, actions))
    places = np.indices(successors.shape)[:2]
    columns = (*places, successors, chances, rewards[tuple(places)])
    return {"transitions": list(zip(*(column.ravel().tolist() for column in columns)))}, successors, chances, rewards


def fastest(solvers, exact):
    """The fastest setting among those that reach ERROR, and its median time."""

    def once(setting):
        milliseconds, values = solvers[setting]()
        return milliseconds if np.abs(np.subtract(values, exact)).max() <= ERROR else np.inf

    trials = {setting: once(setting) for setting in solvers}
    best = min(trials, key=trials.get)
    return np.median([trials[best], once(best), once(best)]), best


def time_peers(successors, chances, rewards):
    count, actions, branching = successors.shape
    pairs = np.arange(count * actions)
    matrix = sparse.csr_matrix((chances.ravel(), (pairs.repeat(branching), successors.ravel())), (len(pairs), count))
    model = DiscreteDP(rewards.ravel(), matrix, GAMMA, pairs // actions, pairs % actions)
    exact = model.solve("mpi", epsilon=1e-10, max_iter=10**6).v

    def quantecon(k):
        started = time.perf_counter()
        # Its values are within half of epsilon.
        values = model.solve("mpi", epsilon=2 * ERROR, k=k, max_iter=10**6).v
        return 1e3 * (time.perf_counter() - started), values

    by_state = lambda flat: np.split(flat, matrix.indptr[1:-1])
    nested = lambda rows: [[row.tolist() for row in rows[first : first + actions]] for first in pairs[::actions]]
    lists = {"tranMatProbs": nested(by_state(matrix.data)), "tranMatColumns": nested(by_state(matrix.indices))}

    def in_cpp(**options):
        solver = mdpsolver.model()
        solver.mdp(discount=GAMMA, rewards=rewards.tolist(), **lists)
        solver.solve(tolerance=ERROR, makeFinalCheck=False, **options)
        return solver.getRuntime(), solver.getValueVector()

    settings = [{"parIterLim": k} for k in (5, 20)] + [{"parIterLim": 5, "update": "gs", "parallel": False}]
    # On the large models, trying these would take minutes.
    settings += [{"parIterLim": k, "parallel": both} for k in (10, 100) for both in (True, False) if count < 50_000]
    return exact, {
        "QuantEcon": fastest({f"k = {k}": lambda k=k: quantecon(k) for k in (5, 10, 20, 50)}, exact),
        "mdpsolver": fastest({json.dumps(options): lambda o=options: in_cpp(**o) for options in settings}, exact),
    }


MODELS = {
    "grid, 10⁴, goal in a corner": lambda: grid_model(np.ones((100, 100), bool), 1),
    "grid, 10⁴, goal inside": lambda: grid_model(np.ones((100, 100), bool), 0.4542),
    "maze, 10⁴": lambda: grid_model(maze(141), random.random()),
    "grid, 10⁵, goal in a corner": lambda: grid_model(np.ones((316, 316), bool), 0),
    "grid, 10⁵, goal inside": lambda: grid_model(np.ones((316, 316), bool), 0.5523),
    "maze, 10⁵": lambda: grid_model(maze(447), random.random()),
    "random, 10⁴ × 10 × 10": lambda: random_model(10_000, 10, 10),
}

for name, make in MODELS.items():
    world, *arrays = make()
    exact, peers = time_peers(*arrays)
    print(json.dumps({"name": name, "world": world, "exact": exact.tolist(), "peers": peers}), flush=True)
