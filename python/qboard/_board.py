"""A board in a notebook: its scenario, and the result that the browser sends back."""

import copy
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display
from ipywidgets.widgets.interaction import show_inline_matplotlib_plots

from ._environments import is_environment, reachable, read_environment, time_limit
from ._own import read_policy, read_q
from ._result import Result, read_result
from ._widget import BoardWidget, Script
from ._wire import Inbox, plain, with_buffers
from ._worlds import OPTIONS, read_text, read_world, with_options

WORLD_KEYS = ("world", "log")
# A step past the end of any run.
END = 10**15
# Without the panels of a run, the picture has room for its numbers. Its menu goes with the transport.
Q_VIEW = {"title": "Your Q table", "show": "error", "panels": ["title", "picture", "transport", "settings", "share"]}


class BoardError(Exception):
    """The board could not run its scenario. The message is the one that it shows."""


class NotReadyError(RuntimeError):
    """The browser has not sent the result yet."""


@dataclass(frozen=True)
class _Plan:
    """A scenario, which may also hold the student's `q` or `policy` as they were given."""

    keys: dict[str, Any] = field(default_factory=dict)
    # These came with an environment, and go with it.
    implied: dict[str, Any] = field(default_factory=dict)
    may_lack_states: bool = False

    @property
    def world(self) -> dict[str, Any]:
        return {key: self.keys[key] for key in WORLD_KEYS if key in self.keys}

    def changed(self, changes: Mapping[str, Any]) -> "_Plan":
        changes = {"lambda" if key == "lambda_" else key: value for key, value in changes.items()}
        options = {key: changes.pop(key) for key in OPTIONS if key in changes}
        plan = self._with_world(changes, options.get("layout"))
        keys = dict(plan.keys)
        for key, world in plan.world.items():
            keys[key] = with_options(world, options)
        for one, other in (("episodes", "steps"), ("q", "policy"), ("q", "q_table")):
            for given, old in ((one, other), (other, one)):
                if changes.get(given) is not None and old not in changes:
                    keys.pop(old, None)
        for key, value in changes.items():
            if value is None:
                keys.pop(key, None)
            elif key in ("q", "policy"):
                keys[key] = copy.deepcopy(value.detach().cpu().numpy() if hasattr(value, "detach") else value)
            elif key == "q_table":
                keys[key] = read_text(value, key)
            elif key == "view":
                if not isinstance(value, Mapping):
                    raise TypeError(f'view must be a dict, such as {{"title": "My world"}}, not {value!r}.')
                view = {**keys.get(key, {}), **plain(value, key)}
                keys[key] = {name: item for name, item in view.items() if item is not None}
            else:
                keys[key] = plain(value, key)
        return replace(plan, keys=keys)

    def _with_world(self, changes: dict[str, Any], layout: Any) -> "_Plan":
        """Takes the keys that make a new world out of `changes`."""
        source, log, samples = (changes.pop(key, None) for key in ("world", "log", "samples"))
        arrays = {key: changes.pop(key) for key in ("P", "R") if key in changes}
        if sum((source is not None, log is not None, bool(arrays))) > 1:
            raise TypeError("Give only one of a world, a log, and the arrays P and R.")
        if samples is not None and not is_environment(source):
            raise TypeError("samples is the number of steps to take in an environment, so give it with one.")
        if arrays:
            old = self.keys.get("world")
            source = {**(old if isinstance(old, dict) and "P" in old else {}), **arrays}
            if "P" not in source or "R" not in source:
                raise TypeError("Give both arrays: P for the transition probabilities, and R for the rewards.")
        rest = {key: value for key, value in self.keys.items() if key not in WORLD_KEYS}
        if log is not None:
            return _Plan({"log": read_text(log, "log"), **rest})
        if is_environment(source):
            seed = plain(changes.get("seed", rest.get("seed")), "seed")
            world, may_lack_states = read_environment(source, samples, seed if isinstance(seed, int) else 1)
            limit = time_limit(source)
            return _Plan({"world": world, **rest}, {"max_steps": limit} if limit else {}, may_lack_states)
        if source is not None:
            return _Plan({"world": read_world(source, layout), **rest})
        if not self.world:
            raise TypeError('A board needs a world, as in qboard.show("cliff").')
        return self

    def settings_and_own(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Gives the scenario without its world, and the student's table."""
        keys = {key: value for key, value in self.keys.items() if key not in WORLD_KEYS}
        seen = set(self.keys["world"]["states"]) if self.may_lack_states else None
        defaults: dict[str, Any] = {**self.implied, "step": END}
        own: dict[str, Any] = {}
        has_policy = not isinstance(keys.get("policy", ""), str)
        if "q" in keys:
            if has_policy or "q_table" in keys:
                raise TypeError(f"Give either q or {'policy' if has_policy else 'q_table'}, not both.")
            own = read_q(keys.pop("q"), seen)
            defaults["algorithm"] = "q-learning"
            if not keys.keys() & {"episodes", "steps", "trials"}:
                # A run of no moves shows the table as it is. Text may be a log, which takes no moves.
                is_text = any(isinstance(world, dict) and "text" in world for world in self.world.values())
                if is_text and "moves" not in keys:
                    defaults |= {"steps": 1, "alpha": 0}
                else:
                    defaults["moves"] = []
                keys["view"] = {**Q_VIEW, **keys.get("view", {})}
        elif has_policy:
            own = read_policy(keys.pop("policy"), seen)
            if "algorithm" not in keys:
                defaults |= {"algorithm": "policy-evaluation", "evaluation": "exact"}
                keys["view"] = {"title": "Your policy", **keys.get("view", {})}
        elif "policy" in keys and "trials" not in keys:
            defaults["algorithm"] = "policy-evaluation"
        if keys.get("view", {}).keys() & {"autoplay", "stops", "quiz"}:
            del defaults["step"]
        return {**defaults, **keys}, own


class Board:
    """A board that is not shown yet. It takes the same arguments as `show`."""

    def __init__(self, world: Any = None, rewards: Any = None, /, **settings: Any) -> None:
        if rewards is not None:
            if isinstance(world, str) or is_environment(world):
                raise TypeError('Settings need their names, as in qboard.show("cliff", algorithm="sarsa").')
            world = (world, rewards)
        if isinstance(world, Mapping) and world.keys() & set(WORLD_KEYS):
            settings = {**world, **settings}
        elif world is not None:
            if "world" in settings:
                raise TypeError("The world is given twice.")
            settings["world"] = world
        self._plan = _Plan().changed(settings)
        self._accepted: _Plan | None = None
        self._outcome: Result | list[Result] | BoardError | None = None
        self._listeners: list[tuple[Callable[[Any], object], Any]] = []
        self._inbox = Inbox()
        # With JupyterLab's subshells, the browser's messages come on another thread.
        self._lock = threading.RLock()
        self._shown_in: int | None = None
        # Every scenario has a revision. `_opened` is that of the last one from Python, to which edits by hand refer.
        self._revision = self._opened = 1
        keys, own = self._plan.settings_and_own()
        self._widget = BoardWidget(
            # A wider board would be taller than a laptop's window.
            layout=ipywidgets.Layout(width="100%", min_width="0", max_width="1000px"),
            script=Script.shared().model_id,
            world=with_buffers(self._plan.world),
            own=with_buffers(own),
            request={"revision": 1, "opened": 1, "settings": keys},
        )
        self._widget.on_msg(self._receive)

    @property
    def widget(self) -> Any:
        """The ipywidgets widget, to put in a layout such as `HBox`."""
        return self._widget

    @property
    def scenario(self) -> Mapping[str, Any]:
        """The world and the settings, with any changes made on the board. Assign a dict to replace them all."""
        return MappingProxyType({**self._plan.implied, **self._plan.keys})

    @scenario.setter
    def scenario(self, scenario: Mapping[str, Any]) -> None:
        if not isinstance(scenario, Mapping):
            raise TypeError(f'A scenario is a dict, such as {{"world": "cliff"}}, not {type(scenario).__name__}.')
        same = {key: world for key, world in self._plan.world.items() if scenario.get(key) is world}
        start = _Plan(same, may_lack_states=bool(same) and self._plan.may_lack_states)
        self._send(start.changed({key: value for key, value in scenario.items() if key not in same}))

    def update(self, world: Any = None, rewards: Any = None, /, **settings: Any) -> None:
        """Changes some settings or the world, and keeps the rest. `None` puts a setting back to its default.

        After an error, it starts from the last scenario that ran, so that a mistyped key does not stay.
        """
        if world is not None:
            settings["world"] = world if rewards is None else (world, rewards)
        has_failed = isinstance(self._outcome, BoardError)
        self._send((self._accepted if has_failed and self._accepted else self._plan).changed(settings))

    @property
    def ready(self) -> bool:
        """Whether the browser has answered, with a result or an error."""
        return self._outcome is not None

    @property
    def result(self) -> Any:
        """The `Result` at the end of the run. With `compare` or `sweep`, it is a list of them."""
        if self._outcome is None:
            raise NotReadyError(
                "The browser has not sent this board's result yet. Python can receive it only when no cell is running "
                "or waiting to run. Read board.result in a later cell, and run that cell after the board has finished. "
                "With Run All, use board.on_result(function), which calls your function when the result comes."
            )
        if isinstance(self._outcome, BoardError):
            raise BoardError(*self._outcome.args)
        return self._outcome

    def on_result(self, callback: Callable[[Any], object]) -> None:
        """Calls `callback(result)` when the result is there, and again for each new one.

        What it prints or raises appears under the cell that called this, and so does an error of the board.
        """
        if not callable(callback):
            raise TypeError(f"on_result needs a function, as in board.on_result(print), not {type(callback).__name__}.")
        # Without this widget, JupyterLab would put the callback's output in its log.
        output = ipywidgets.Output()
        if _shell():
            _display(output)
        with self._lock:
            # Running a cell again defines its function anew, and the old one must not be called as well.
            self._listeners = [each for each in self._listeners if not _is_redefined(each[0], callback)]
            self._listeners.append((callback, output))
            if self.ready:
                self._call(callback, output)

    def close(self) -> None:
        """Removes the board from the page. A result that has come can still be read."""
        self._widget.close()
        if self._outcome is None:
            self._outcome = BoardError("The board was closed before its result came.")

    def __repr__(self) -> str:
        state = "waiting for the browser" if self._outcome is None else "finished"
        return f"<Board: {self._outcome if isinstance(self._outcome, BoardError) else state}>"

    def _ipython_display_(self) -> None:
        # `show` has drawn the board, and as a cell's last line it would be drawn twice.
        if self._shown_in != _cell() or self._shown_in is None:
            _display(self._widget)
        self._shown_in = None

    def _send(self, plan: _Plan, editor: str | None = None) -> None:
        """`editor` is the view in which the scenario was made by hand, and which therefore has it already."""
        if self._widget.comm is None:
            raise BoardError("This board is closed. Make a new one with qboard.show.")
        keys, own = plan.settings_and_own()
        with self._lock, self._widget.hold_sync():
            if any(plan.keys.get(key) is not self._plan.keys.get(key) for key in WORLD_KEYS):
                self._widget.world = with_buffers(plan.world)
            self._plan, self._outcome = plan, None
            self._revision += 1
            self._opened = self._opened if editor else self._revision
            self._widget.own = with_buffers(own)
            self._widget.caption = ""
            request = {"revision": self._revision, "opened": self._opened, "settings": keys, "editor": editor}
            self._widget.request = request

    def _receive(self, _widget: object, header: Mapping[str, Any], buffers: list[memoryview]) -> None:
        message = self._inbox.add(header, buffers[0])
        if message is None:
            return
        with self._lock:
            if "edited" in message:
                if message["opened"] == self._opened:
                    self._follow_edit(message["edited"], message["kept"], message["editor"])
            # A notebook that is open in two tabs answers twice.
            elif message["revision"] == self._revision and self._outcome is None:
                self._settle(message)

    def _follow_edit(self, edited: dict[str, Any], kept: list[str], editor: str) -> None:
        """Takes over a scenario that was changed on the board. The keys in `kept` are as they were."""
        kept = [*kept, "view", *(["q"] if "q_table" in kept else [])]
        plan = self._plan if set(kept) & set(WORLD_KEYS) else _Plan()
        keys = {key: value for key, value in self._plan.keys.items() if key in kept}
        # A default of this package comes back as a choice. It becomes one only if it would no longer be the default.
        sent = self._widget.request["settings"]
        keys |= {key: value for key, value in edited.items() if key in self._plan.keys or sent.get(key) != value}
        changed = replace(plan, keys=keys)
        defaults, _ = changed.settings_and_own()
        keys |= {key: value for key, value in edited.items() if defaults.get(key) != value}
        self._send(changed, editor)

    def _settle(self, message: Mapping[str, Any]) -> None:
        if "error" in message:
            self._outcome = BoardError(message["error"])
        elif isinstance(sent := message["result"], list):
            self._outcome = [read_result(each) for each in sent]
        else:
            self._outcome = read_result(sent, reachable(self._plan.keys.get("world")) if "exact" in sent else None)
        if "error" not in message:
            self._accepted = self._plan
        revision = self._revision
        with self._widget.hold_sync():
            self._widget.answered = revision
            if isinstance(self._outcome, Result) and self._outcome.comparison:
                self._widget.caption = self._outcome.comparison.summary
        for callback, output in list(self._listeners):
            # A callback may have changed the scenario.
            if self._revision == revision:
                self._call(callback, output)

    def _call(self, callback: Callable[[Any], object], output: Any) -> None:
        if _shell():
            output.clear_output()
        with output:
            if isinstance(self._outcome, BoardError):
                print(f"BoardError: {self._outcome}", file=sys.stderr)
            else:
                callback(self._outcome)
                show_inline_matplotlib_plots()


def show(world: Any = None, rewards: Any = None, /, **settings: Any) -> Board:
    """Shows a board under the cell, and returns it.

    The world is one of these:

        qboard.show("cliff")                      the name of a built-in world
        qboard.show(P, R)                         arrays P[a, s, s'] and R[s, a], dense or sparse
        qboard.show(table)                        a DataFrame or a file, of transitions or of experience
        qboard.show(gym.make("FrozenLake-v1"))    a Gymnasium environment

    The settings are the keys of a scenario, such as `algorithm`, `gamma`, `alpha`, `epsilon`, `episodes` and `runs`.
    Write `lambda_` for `lambda`. There are also:

        q, policy                          your own Q table or policy, to compare with the optimal one
        states, actions                    lists of names
        start, terminal                    states; `start` may also give a probability for each state
        samples                            how many steps to take in an environment, to estimate its model
    """
    board = Board(world, rewards, **settings)
    _display(board.widget)
    board._shown_in = _cell()
    return board


# IPython has no type hints for these.
_shell: Callable[[], Any] = get_ipython
_display: Callable[[Any], object] = display


def _cell() -> int | None:
    """Gives a number that is the same throughout one run of a cell."""
    return getattr(_shell(), "execution_count", None)


def _is_redefined(old: Callable[..., object], new: Callable[..., object]) -> bool:
    if old == new:
        return True
    name = getattr(new, "__qualname__", "<")
    # Lambdas, closures and methods share their names without being the same.
    return "<" not in name and "." not in name and getattr(old, "__qualname__", None) == name
