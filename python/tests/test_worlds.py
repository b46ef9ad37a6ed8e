import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_array, csr_array, csr_matrix

from qboard import Board

P = np.array([[[0, 1], [0.8, 0.2]], [[0.5, 0.5], [0, 1]]])
R = np.array([[10, 9], [1, -5]])


def world(*arguments, **settings):
    return Board(*arguments, **settings).scenario["world"]


def rows(*arguments):
    return sorted(zip(*world(*arguments)["transitions"].values(), strict=True))


def test_arrays_travel_as_bytes_in_row_order():
    sent = Board(np.asfortranarray(P, ">f4"), R).widget.world["world"]
    assert sent["P"]["shape"] == [2, 2, 2]
    assert np.frombuffer(sent["P"]["data"], "<f8") == pytest.approx(P.ravel())
    assert np.frombuffer(sent["R"]["data"], "<f8").tolist() == [10, 9, 1, -5]


def test_each_way_of_giving_arrays_is_the_same():
    boards = [Board((P, R)), Board(P=P, R=R), Board({"P": list(P), "R": R}), Board(P.tolist(), R.tolist())]
    assert all(board.widget.world == Board(P, R).widget.world for board in boards)


def test_arrays_are_copied():
    mine = P.copy()
    board = Board(mine, R)
    mine[:] = 0
    assert (board.scenario["world"]["P"] == P).all()


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix, coo_array])
def test_sparse_matrices_become_transitions(sparse):
    matrices = [sparse(each) for each in P]
    expected = sorted((s, a, t, P[a, s, t], R[s, a]) for a, s, t in zip(*P.nonzero(), strict=True))
    assert rows(matrices, R) == expected
    on_transitions = np.broadcast_to(R.T[:, :, None], P.shape)
    assert rows(matrices, on_transitions) == expected
    assert rows(matrices, [sparse(each) for each in on_transitions]) == expected
    assert [row[4] for row in rows(matrices, [3, 4])] == [3, 3, 3, 4, 4, 4]


def test_sparse_entries_add_up_and_minus_infinity_is_unavailable():
    twice = coo_array(([0.5, 0.5, 1], ([0, 0, 1], [1, 1, 0])), shape=(2, 2))
    assert rows(twice, [2, -np.inf]) == [(0, 0, 1, 1, 2)]


def test_names_and_a_start_distribution():
    found = world(P, R, states=np.array(["x", "y"]), start=np.array([0.25, 0.75]))
    assert (found["states"], found["start"]) == (["x", "y"], {"x": 0.25, "y": 0.75})
    assert world(P, R, start=[0.0, 1.0])["start"] == {"1": 1}
    assert world(P, R, start=[0, 1])["start"] == [0, 1]
    assert world("forest", states=np.int64(9)) == {"name": "forest", "states": 9}


def test_a_data_frame_keeps_only_an_index_that_has_a_name():
    table = pd.DataFrame({"from": ["a, b"], "p": [1 / 3]}, index=[7])
    assert world(table) == {"text": 'from,p\n"a, b",0.3333333333333333\n'}
    assert world(table.set_index("from")) == world(table)
    assert world(pd.DataFrame([["a", "go", "b", 1, 0]])) == {"text": "a,go,b,1,0\n"}
    assert Board(log=table, columns={"done": None}).scenario["log"]["columns"] == {"done": None}


def test_files_grids_and_lists(tmp_path):
    path = tmp_path / "model.csv"
    path.write_bytes(b"\xe9,go")
    assert world(path) == world(str(path)) == world(world(path)) == {"text": b"\xe9,go"}
    assert world({"transitions": {"state": ["a"]}}) == {"transitions": {"state": ["a"]}}
    assert world(["S.", ".G"]) == {"grid": ["S.", ".G"]}
    assert world([("a", "go", "b", np.float32(1), 0)]) == {"transitions": [["a", "go", "b", 1, 0]]}
    assert world({0: {0: [(1.0, np.int64(0), 0, np.True_)]}}) == {"gymnasium": {"0": {"0": [[1, 0, 0, True]]}}}


def test_settings_become_json():
    board = Board("cliff", lambda_=np.float32(0.5), gamma=np.nan, sweep={"alpha": np.array([0.5, 1])})
    settings = json.loads(json.dumps(board.widget.request["settings"], allow_nan=False))
    assert (settings["lambda"], settings["gamma"], settings["sweep"]) == (0.5, "NaN", {"alpha": [0.5, 1]})


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ((), {}, "needs a world"),
        ((3,), {}, "not int"),
        ((P,), {}, "need rewards too"),
        ((P.tolist(),), {}, "need rewards too"),
        ((), {"P": P}, "Give both arrays"),
        (("cliff", "sarsa"), {}, "Settings need their names"),
        (([[[1], [0, 1]]], R), {}, "P must be an array of numbers, with rows of equal length"),
        ((P, R * 1j), {}, "complex"),
        (([csr_array(P[0])], R.ravel()), {}, r"R has the shape \(4,\)"),
        (([csr_array(P[0]), csr_array(np.eye(3))], R), {}, r"P\[1\] has the shape \(3, 3\)"),
        ((csr_array([[0, 1], [0, 0]]), [0, 5]), {}, "State 1 has a reward in R, but no transitions"),
        (([csr_array(P[0])], [0, 1]), {"layout": "r"}, "layout is for dense arrays"),
        ((P, R), {"states": ["x", "y"], "start": [1.0]}, "start has 1 probabilities, but there are 2"),
        (("cliff",), {"epsilon": lambda step: 0.1}, "epsilon must be .* not function"),
        (("cliff",), {"view": "dark"}, "view must be a dict"),
        (("cliff",), {"samples": 10}, "samples is the number of steps"),
        (("missing.csv",), {}, "missing.csv"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, settings, cause):
    with pytest.raises((TypeError, ValueError, FileNotFoundError), match=cause):
        Board(*arguments, **settings)
