"""Times one strategy in NumPy, vectorised across runs, with Qboard's defaults. Prints its time and mean regret.

Usage: python bandit_peers.py STRATEGY ARMS RUNS PULLS [CHANCE ...]

The arms are normal with random means, or coins with the given chances.
"""

import json
import sys
import time

import numpy as np


def coin_bounds(p, d):
    """The highest q with KL(p, q) <= d, by Newton's method from above."""
    p = p.clip(1e-12, 1 - 1e-9)
    entropy = p * np.log(p) + (1 - p) * np.log1p(-p)
    q = np.minimum(p + np.sqrt(d / 2), 1 - np.exp((entropy - d) / (1 - p))).clip(max=1 - 1e-12)
    for _ in range(4):
        q -= (entropy - p * np.log(q) - (1 - p) * np.log1p(-q) - d).clip(0) * q * (1 - q) / (q - p)
    return q


def play(strategy, arms, runs, pulls, coins):
    random, rows = np.random.default_rng(1), np.arange(runs)
    means = np.tile(coins, (runs, 1)) if coins else random.standard_normal((runs, arms))
    best = means.max(1)
    q, n, scatter, preferences = (np.zeros((runs, arms)) for _ in range(4))
    spreads, chances = np.zeros((runs, arms)), np.full((runs, arms), 1 / arms)
    usual, alive, curves = np.zeros(runs), np.ones((runs, arms), bool), np.zeros((3, pulls))
    arm, winner = np.full(runs, -1), None

    def softmax(scores):
        weights = np.exp(scores - scores.max(1, keepdims=True))
        return weights / weights.sum(1, keepdims=True)

    def draw(chances):
        return (chances.cumsum(1) > random.random((runs, 1)) * (1 - 1e-9)).argmax(1)

    for t in range(pulls):
        if strategy in ("ucb1", "ucb1-tuned", "kl-ucb", "thompson") and t < arms or strategy == "explore-then-commit" and t < 2 * arms:
            arm = np.full(runs, t % arms)
        elif strategy == "epsilon-greedy":
            arm = np.where(random.random(runs) < 0.1, random.integers(arms, size=runs), q.argmax(1))
        elif strategy == "softmax":
            arm = draw(softmax(q))
        elif strategy in ("reinforcement-comparison", "gradient"):
            arm = draw(chances := softmax(preferences))
        elif strategy == "pursuit":
            arm = draw(chances)
        elif strategy == "kl-ucb" and coins:
            arm = coin_bounds(q, np.log(t) / n).argmax(1)
        elif strategy in ("ucb1", "kl-ucb"):
            arm = (q + np.sqrt(2 * np.log(t)) * spreads).argmax(1)
        elif strategy == "ucb1-tuned":
            cap = np.minimum(0.25, scatter / n + np.sqrt(2 * np.log(t)) * spreads)
            arm = (q + np.sqrt(np.log(t) * cap) * spreads).argmax(1)
        elif strategy == "thompson":
            arm = (q + spreads * random.standard_normal((runs, arms))).argmax(1)
        elif strategy == "explore-then-commit":
            arm = winner = q.argmax(1) if winner is None else winner
        elif strategy == "elimination":
            ahead = alive & (np.arange(arms) > arm[:, None])
            done = np.flatnonzero(~ahead.any(1))
            if done.size:
                low = np.where(alive[done], q[done] - 2 * spreads[done], -np.inf).max(1, keepdims=True)
                ahead[done] = alive[done] = alive[done] & (q[done] + 2 * spreads[done] >= low)
            arm = ahead.argmax(1)

        place = rows * arms + arm
        mean = means.ravel()[place]
        reward = 1.0 * (random.random(runs) < mean) if coins else mean + random.standard_normal(runs)
        count, old = n.ravel()[place] + 1, q.ravel()[place]
        new = old + (reward - old) / count
        n.ravel()[place], q.ravel()[place] = count, new
        if strategy in ("ucb1", "ucb1-tuned", "kl-ucb", "thompson", "elimination"):
            spreads.ravel()[place] = 1 / np.sqrt(count)
        if strategy == "ucb1-tuned":
            scatter.ravel()[place] += (reward - old) * (reward - new)
        elif strategy == "pursuit":
            chances *= 0.95
            chances[rows, q.argmax(1)] += 0.05
        elif strategy == "reinforcement-comparison":
            preferences.ravel()[place] += 0.05 * (reward - usual)
            usual += 0.1 * (reward - usual)
        elif strategy == "gradient":
            step = 0.1 * (reward - usual) * (t > 0)
            preferences -= step[:, None] * chances
            preferences.ravel()[place] += step
            usual += (reward - usual) / (t + 1)
        curves[:, t] = (best - mean).mean(), reward.mean(), (mean == best).mean()
    return curves[0].sum()


times = []
while len(times) < 3 and sum(times) < 3000:
    started = time.perf_counter()
    regret = play(sys.argv[1], *map(int, sys.argv[2:5]), list(map(float, sys.argv[5:])))
    times.append(1000 * (time.perf_counter() - started))
print(json.dumps({"ms": sorted(times)[(len(times) - 1) // 2], "regret": regret}))
