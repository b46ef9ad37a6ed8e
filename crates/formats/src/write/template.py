import warnings

import numpy as np

states = [STATES]
actions = [ACTIONS]
gamma = GAMMA
# state, action, next state, probability, reward; a terminal state loops for nothing,
# and an unavailable action copies an available one for 1 less
rows = [
ROWS
]
P = np.zeros((len(actions), len(states), len(states)))  # P[a][s][s']
R = np.zeros((len(states), len(actions)))  # R[s][a]
for s, a, t, p, r in rows:
    P[a, s, t] += p
    R[s, a] += p * r
P /= P.sum(axis=2, keepdims=True)  # The toolbox allows almost no rounding in these sums.

# At gamma = 1, policy iteration must start from a policy whose rewards stop. -1 means that they have.
first_policy = [FIRST_POLICY]


def policy_iteration(P, R, gamma, policy):
    """Stands in for the toolbox's own solvers, which can stop too early, and fail at gamma = 1."""
    from mdptoolbox.mdp import FiniteHorizon  # pip install pymdptoolbox
    from scipy.linalg import LinAlgWarning, solve

    backup = FiniteHorizon(P, R, max(gamma, 1e-300), N=1)  # The toolbox refuses gamma = 0.
    s, policy, tried = np.arange(len(R)), np.array(policy), set()
    while tuple(policy) not in tried:
        tried.add(tuple(policy))
        acts = policy >= 0
        with warnings.catch_warnings():
            warnings.simplefilter("error", LinAlgWarning)  # A singular matrix means that the values are unbounded.
            V = solve(np.eye(len(R)) - gamma * P[policy, s] * acts[:, None], R[s, policy] * acts)
        backup.V[:, 1] = V
        backup.run()
        best, greedy = backup.V[:, 0], backup.policy[:, 0]
        # A tie keeps its action, since a loop that earns nothing ties with the way out of it.
        policy = np.where(best > V + 1e-13 * max(1, abs(V).max()), greedy, policy)
    return V, np.where(policy >= 0, policy, greedy)


V, policy = policy_iteration(P, R, gamma, first_policy)
print(dict(zip(states, V.tolist())))
