"""Builds Jack's car rental without Qboard, and times QuantEcon on it. Prints one JSON line for each discount."""

import json
import time
from itertools import product

import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse
from scipy.stats import poisson

MOST, ERROR = 20, 1e-6


def capped(mean: float, limit: int) -> np.ndarray:
    """The distribution of a Poisson number that is cut down to `limit`."""
    return np.append(poisson.pmf(np.arange(limit), mean), poisson.sf(limit - 1, mean))


def location(requests: float, returns: float) -> tuple[np.ndarray, np.ndarray]:
    """For each number of cars in the morning, the expected rentals and the distribution of cars in the evening."""
    rentals, evening = np.zeros(MOST + 1), np.zeros((MOST + 1, MOST + 1))
    for cars in range(MOST + 1):
        for rented, chance in enumerate(capped(requests, cars)):
            rentals[cars] += chance * rented
            evening[cars, cars - rented :] += chance * capped(returns, MOST - cars + rented)
    return rentals, evening


def pairs() -> list[np.ndarray]:
    """The reward, the row of probabilities, the state and the action of each pair of a state and an action."""
    (first_rentals, first_evening), (second_rentals, second_evening) = location(3, 3), location(4, 2)
    found = []
    for first, second, moved in product(range(MOST + 1), range(MOST + 1), range(-5, 6)):
        if -second <= moved <= first:
            i, j = min(first - moved, MOST), min(second + moved, MOST)
            reward = 10 * (first_rentals[i] + second_rentals[j]) - 2 * abs(moved)
            found.append((reward, np.kron(first_evening[i], second_evening[j]), first * (MOST + 1) + second, moved + 5))
    return [np.array(column) for column in zip(*found, strict=True)]


def median_ms(model: DiscreteDP, options: dict, exact: np.ndarray) -> float:
    """The median time after a warm-up, or infinity if these options do not reach ERROR."""
    times = []
    for _ in range(6):
        started = time.perf_counter()
        # Its values are within half of epsilon.
        values = model.solve(epsilon=2 * ERROR, max_iter=10**6, **options).v
        times.append(1e3 * (time.perf_counter() - started))
    return float(np.median(times[1:])) if np.abs(values - exact).max() <= ERROR else np.inf


rewards, rows, states, actions = pairs()
for gamma in (0.9, 0.99):
    models = [DiscreteDP(rewards, matrix, gamma, states, actions) for matrix in (rows, sparse.csr_matrix(rows))]
    exact = models[0].solve("pi").v
    settings = [{"method": "pi"}] + [{"method": "mpi", "k": k} for k in (5, 10, 20, 50)]
    fastest = min(median_ms(model, options, exact) for model in models for options in settings)
    print(json.dumps({"gamma": gamma, "exact": exact.tolist(), "ms": fastest}), flush=True)
