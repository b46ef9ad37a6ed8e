import numpy as np
import pytest

from qboard import Board, BoardError, NotReadyError, _widget

Q = [[1, 2], [3, 3], [np.nan, np.nan]]


def test_a_result_is_arrays(post, result_of):
    board = Board("cliff")
    with pytest.raises(NotReadyError, match="on_result"):
        _ = board.result
    post(board, revision=1, result=result_of(Q))
    np.testing.assert_array_equal(board.result.q, Q)
    assert board.result.values.tolist() == [2, 3, 0]
    assert board.result.policy.tolist() == [1, 0, -1]
    assert board.result.best[1].all()
    assert "policy: [ 1  0 -1]" in repr(board.result)


def test_only_the_first_answer_to_the_latest_scenario_counts(post, result_of):
    board, heard = Board("cliff"), []
    board.on_result(heard.append)
    board.update(gamma=0.5)
    post(board, revision=1, result=result_of(Q))
    assert not board.ready
    post(board, revision=2, result=[result_of(Q)])
    post(board, revision=2, result=[result_of(Q)])
    assert heard == [board.result]
    assert board.widget.answered == 2
    board.update(gamma=0.6)
    assert not board.ready


def test_a_callback_is_called_at_once_and_replaces_its_old_definition(post, result_of):
    board, heard = Board("cliff"), []
    post(board, revision=1, result=result_of(Q))
    for word in ("old", "new"):

        def report(result, word=word):
            heard.append(word)

        report.__qualname__ = "report"
        board.on_result(report)
    board.update(gamma=0.5)
    post(board, revision=2, result=result_of(Q))
    assert heard == ["old", "new", "new"]


def test_a_key_that_failed_does_not_stay(post, result_of):
    board = Board("cliff", alpha=0.3)
    post(board, revision=1, result=result_of(Q))
    board.update(gama=0.5)
    post(board, revision=2, error="unknown key")
    with pytest.raises(BoardError, match="unknown key"):
        _ = board.result
    board.update(gamma=0.5)
    assert board.scenario == {"world": "cliff", "alpha": 0.3, "gamma": 0.5}


def test_update_merges_and_assignment_replaces():
    board = Board({"world": "cliff", "episodes": 5, "alpha": 0.3}, view={"title": "A"})
    board.update(steps=9, alpha=None, view={"table": True})
    assert board.scenario == {"world": "cliff", "steps": 9, "view": {"title": "A", "table": True}}
    board.scenario = {"world": "windy"}
    assert (board.scenario, board.widget.world) == ({"world": "windy"}, {"world": "windy"})
    with pytest.raises(TypeError):
        board.scenario["gamma"] = 0.5


def test_a_refused_update_changes_nothing(post, result_of):
    board = Board("cliff")
    post(board, revision=1, result=result_of(Q))
    with pytest.raises(ValueError, match="q has the shape"):
        board.update("windy", q=[1, 2])
    assert board.ready
    assert board.scenario == board.widget.world == {"world": "cliff"}


def test_a_world_is_sent_only_when_it_changes():
    board, sent = Board(np.ones((1, 1, 1)), [1]), []
    board.widget._send = lambda message, buffers: sent.append(len(buffers))
    board.update(gamma=0.5)
    board.scenario = {**board.scenario, "gamma": 0.6}
    board.update(R=[2])
    assert sent == [0, 0, 2]


def test_an_edit_by_hand_keeps_the_world_and_the_table(post):
    board = Board("cliff", q=[[1]], alpha=0.3)
    edit = {"edited": {"gamma": 0.5, "algorithm": "q-learning"}, "kept": ["world", "q_table", "moves"], "editor": "1"}
    post(board, opened=1, **edit)
    assert board.scenario == {"world": "cliff", "q": [[1]], "gamma": 0.5}
    assert board.widget.request["editor"] == "1"
    board.update(gamma=0.7)
    post(board, opened=1, **edit)
    assert board.scenario["gamma"] == 0.7


def test_boards_share_one_script():
    first = Board("cliff").widget.script
    assert Board("windy").widget.script == first
    _widget.Script.close_all()
    assert Board("windy").widget.script != first


def test_a_package_without_its_script_says_so():
    (_widget.HERE / "qboard.js").unlink()
    with pytest.raises(RuntimeError, match="Install the wheel"):
        Board("cliff")


def test_a_closed_board_says_so():
    board = Board("cliff")
    board.close()
    with pytest.raises(BoardError, match="closed"):
        _ = board.result
    with pytest.raises(BoardError, match="closed"):
        board.update(gamma=0.5)
