import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv

from qboard import Board
from qboard._environments import reachable


class Coin(gym.Env):
    """From 5, action 0 ends for 1 with probability 0.25 and otherwise stays. Action 1 leads to 6, and that ends."""

    observation_space = gym.spaces.Discrete(3, start=5)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 5
        return 5, {}

    def step(self, action):
        if self.state == 6:
            return 6, self.np_random.normal(2), True, False, {}
        if action == 1:
            self.state = 6
            return 6, 0, False, False, {"action_mask": np.array([1, 0])}
        wins = self.np_random.random() < 0.25
        return 5, float(wins), wins, False, {}


def world(env, **settings):
    return Board(env, **settings).scenario["world"]


def test_the_lake_keeps_its_model_starts_names_layout_and_time_limit():
    env = gym.make("FrozenLake-v1", desc=["SFH", "SFG"])
    board = Board(env)
    found = board.scenario["world"]
    assert found["gymnasium"][1]["2"] == [list(outcome) for outcome in env.unwrapped.P[1][2]]
    assert found["start"] == {"0": 0.5, "3": 0.5}
    assert found["map"] == {"grid": ["SFH", "SFG"], "directions": found["actions"]}
    assert found["actions"] == ["left", "down", "right", "up"]
    assert "note" not in found
    assert board.scenario["max_steps"] == 100
    board.update(states=list("abcdef"))
    assert board.scenario["world"]["start"] == {"a": 0.5, "d": 0.5}
    board.update("cliff")
    assert "max_steps" not in board.scenario


def test_the_cliff_and_the_taxi():
    cliff, taxi = world(gym.make("CliffWalking-v1")), world(gym.make("Taxi-v4"))
    assert cliff["map"]["grid"][-1] == "SCCCCCCCCCCG"
    assert reachable(cliff) == set(range(37))
    assert (len(taxi["start"]), taxi["actions"][4], len(reachable(taxi))) == (300, "pickup", 400)
    assert "map" not in taxi


def test_sampling_estimates_the_model():
    found = world(Coin(), samples=20_000)
    assert (found["states"], found["start"]) == (["5", "6", "7"], {"5": 1})
    assert "sampled from 20,000 random steps" in found["note"]
    first, second, unseen = found["gymnasium"]
    assert sorted(first["0"]) == [[pytest.approx(0.25, abs=0.02), 0, 1, True], [pytest.approx(0.75, abs=0.02), 0, 0, 0]]
    assert second == {"0": [[1, 1, pytest.approx(2, abs=0.05), True]]}
    assert unseen == {}


def test_the_seed_decides_the_sample():
    first, again, other = (world(Coin(), samples=200, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_time_limit_is_not_an_ending():
    found = world(gym.wrappers.TimeLimit(Coin(), 1), samples=100)
    assert found["gymnasium"][0]["1"] == [[1, 1, 0, False]]
    assert "never left count as terminal: 1." in found["note"]


def test_tuples_are_named_and_sorted():
    found = world(gym.make("Blackjack-v1"), samples=2000)
    states = [tuple(map(int, name.strip("()").split(", "))) for name in found["states"]]
    assert states == sorted(states)
    assert found["actions"] == ["stick", "hit"]
    assert sum(found["start"].values()) == pytest.approx(1)


class Shaped(FrozenLakeEnv):
    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward - 1, *rest


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (gym.wrappers.TransformReward(FrozenLakeEnv(), lambda reward: reward - 1), "wrapper TransformReward"),
        (Shaped(), "changes in Shaped"),
    ],
)
def test_a_table_that_does_not_say_what_step_does_is_not_used(env, cause, monkeypatch):
    monkeypatch.setattr("qboard._environments.SAMPLES", 500)
    found = world(env)
    assert cause in found["note"]
    assert {outcome[2] for outcome in found["gymnasium"][0]["0"]} == {-1}


def test_a_sample_keeps_the_grid_only_if_it_has_every_action():
    assert "map" in world(FrozenLakeEnv(desc=["SF", "FG"]), samples=200)
    assert "map" not in world(FrozenLakeEnv(desc=["SF", "FG"]), samples=1)


class OldStep(Coin):
    def step(self, action):
        return 5, 0, False, {}


class Stray(Coin):
    def step(self, action):
        return 9, 0, True, False, {}


@pytest.mark.parametrize(
    ("env", "samples", "cause"),
    [
        (gym.make("CartPole-v1"), None, "observations must be whole numbers"),
        (gym.make("Pendulum-v1"), None, "action space must be Discrete"),
        (gym.make_vec("FrozenLake-v1", 2), None, "vector of environments"),
        (Coin, None, "Coin is a class"),
        (Coin(), 0, "samples must be a whole number"),
        (FrozenLakeEnv(render_mode="human"), 10, "without render_mode"),
        (OldStep(), 10, "env.step must return"),
        (Stray(), 10, "observation 9, which is not in"),
    ],
)
def test_an_environment_that_cannot_be_read_is_explained(env, samples, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Board(env, samples=samples)
