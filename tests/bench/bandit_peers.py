"""Times one strategy in NumPy, vectorised across runs, with Qboard's defaults. Prints its time and mean regret.

Usage: python bandit_peers.py STRATEGY ARMS RUNS PULLS
"""

import json
import sys
import time

import numpy as np


def play(strategy, arms, runs, pulls):
    random, rows = np.random.default_rng(1), np.arange(runs)
    means = random.standard_normal((runs, arms))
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
        if strategy in ("ucb1", "ucb1-tuned", "thompson") and t < arms or strategy == "explore-then-commit" and t < 2 * arms:
            arm = np.full(runs, t % arms)
        elif strategy == "epsilon-greedy":
            arm = np.where(random.random(runs) < 0.1, random.integers(arms, size=runs), q.argmax(1))
        elif strategy == "softmax":
            arm = draw(softmax(q))
        elif strategy in ("reinforcement-comparison", "gradient"):
            arm = draw(chances := softmax(preferences))
        elif strategy == "pursuit":
            arm = draw(chances)
        elif strategy == "ucb1":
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
        reward = mean + random.standard_normal(runs)
        count, old = n.ravel()[place] + 1, q.ravel()[place]
        new = old + (reward - old) / count
        n.ravel()[place], q.ravel()[place] = count, new
        if strategy in ("ucb1", "ucb1-tuned", "thompson", "elimination"):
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
    regret = play(sys.argv[1], *map(int, sys.argv[2:]))
    times.append(1000 * (time.perf_counter() - started))
print(json.dumps({"ms": sorted(times)[(len(times) - 1) // 2], "regret": regret}))
