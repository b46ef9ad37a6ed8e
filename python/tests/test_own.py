import gymnasium as gym
import numpy as np
import pandas as pd
import pytest

from qboard import Board
from qboard._own import read_policy, read_q

NAN = np.nan


@pytest.mark.parametrize(
    "table",
    [
        {"x": {"up": 1, "down": 2}, "y": {"up": 3}},
        {("x", "up"): 1, ("x", "down"): 2, ("y", "up"): np.float32(3)},
        pd.DataFrame({"up": [1, 3], "down": [2, NAN]}, index=["x", "y"]),
    ],
)
def test_q_by_name(table):
    found = read_q(table, None)
    assert (found["states"], found["actions"]) == (["x", "y"], ["up", "down"])
    np.testing.assert_array_equal(found["matrix"], [[1, 2], [3, NAN]])


def test_tables_for_a_sampled_world_lose_the_states_that_it_lacks():
    seen = {"(1, 0)", "(1, 2)"}
    assert read_q({(1, False): [1, 2], (9, True): [3, 4]}, seen)["states"] == ["(1, 0)"]
    assert read_q(np.arange(12).reshape(2, 3, 2), seen)["matrix"].tolist() == [[6, 7], [10, 11]]
    assert read_policy(np.arange(6).reshape(2, 3), seen)["rows"] == [[3], [5]]
    with pytest.raises(ValueError, match="No state in q is a state of this world"):
        Board(gym.make("Blackjack-v1"), samples=50, q={3: [0, 0]})


@pytest.mark.parametrize(
    ("policy", "rows"),
    [
        (np.array([1, 0, -1]), [[1], [0], []]),
        (np.array([1.0, 0.0]), [[1], [0]]),
        (np.array([[2, 0], [1, 3]]), [[2], [0], [1], [3]]),
        (["up", ["up", "down"], None], [["up"], ["up", "down"], []]),
        (np.array([[0.5, 0.5], [0, 1], [0, 0]]), [[0, 1], [1], []]),
        (np.array([[1, 0], [0, 1]]), [[0], [1]]),
        ([[1, 0], [0, 1]], [[0], [1]]),
        (np.array([[True, True], [False, True]]), [[0, 1], [1]]),
        ({"x": {"up": 1.0, "down": 0.0}, "*": "optimal"}, [["up"]]),
    ],
)
def test_policies(policy, rows):
    assert read_policy(policy, None)["rows"] == rows


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"q": np.zeros(4)}, r"q has the shape \(4,\)"),
        ({"q": {}}, "q is empty"),
        ({"q": {0: 1.0}}, r"q\[0\] must hold a Q for each action"),
        ({"q": {0: [1], 1: [1, 2]}}, "equally long"),
        ({"policy": [0.5]}, "policy has 0.5 for state 0"),
        ({"policy": np.array([[0.9, 0.1]])}, "equally likely"),
        ({"policy": np.array([[0.2, 0.2]])}, "sum to 0.4 in state 0"),
        ({"policy": len}, "policy must be an array"),
        ({"policy": [0], "q": [[0]]}, "either q or policy"),
    ],
)
def test_a_wrong_table_is_explained(settings, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Board("cliff", **settings)


def test_a_q_table_is_shown_as_it_is_unless_a_length_is_given():
    board = Board("cliff", q=[[0]])
    assert board.widget.request["settings"]["moves"] == []
    board.update(episodes=10)
    assert "moves" not in board.widget.request["settings"]
    board.update(q=None)
    assert (board.widget.own, board.widget.request["settings"].get("algorithm")) == ({}, None)


def test_a_tie_with_a_worse_action_counts_as_wrong(post, result_of):
    board, exact = Board("cliff", q=[[0]]), result_of([[1, 2], [4, 3], [NAN, NAN]])
    post(board, revision=1, result={**result_of([[2, 2], [1.5, 1], [NAN, NAN]]), "exact": exact})
    comparison = board.result.comparison
    np.testing.assert_array_equal(comparison.error, [[1, 0], [-2.5, -2], [NAN, NAN]])
    assert (comparison.wrong.tolist(), comparison.counted.tolist(), comparison.largest_error) == ([0], [0, 1], 2.5)
    assert board.widget.caption == (
        "The greedy policy of your Q table takes an optimal action in 1 of the 2 states that are not terminal. "
        "It may take another action in state s0. "
        "The largest error is in state s1, for action a, where your Q is 1.500 and the optimal value is 4.000."
    )


def test_a_policy_is_judged_by_its_own_actions(post, result_of):
    board, exact = Board("cliff", policy=[0, 0]), result_of([[1, 2], [4, 3]])
    post(board, revision=1, result={**exact, "exact": exact, "taken": np.array([1, 0, 1, 0], "u1")})
    assert board.result.comparison.wrong.tolist() == [0]
