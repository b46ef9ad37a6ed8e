"""Runs a copy of a student's module for each round. Each answer is JSON: the arms to pull, or a fault as text."""

import copy
import importlib  # noqa: F401 (for runner.mjs)
import inspect
import io
import json
import linecache
import random
import site  # noqa: F401 (for runner.mjs)
import sys
import traceback
import types
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

PATH = "/lab/entry/bandit.py"


class ReferenceBandit:
    """For hand-ins that import it. The one that they are graded against runs outside the sandbox."""

    def __init__(self, arms: list[str], epsilon: float = 0.1) -> None:
        self.arms, self.epsilon = arms, epsilon
        self.frequencies = [0] * len(arms)
        self.sums = [0.0] * len(arms)
        self.expected_values = [0.0] * len(arms)

    def run(self) -> str:
        if 0 in self.frequencies:
            return self.arms[self.frequencies.index(0)]
        if random.random() < self.epsilon:
            return random.choice(self.arms)
        return self.arms[self.expected_values.index(max(self.expected_values))]

    def give_feedback(self, arm: str, reward: float) -> None:
        index = self.arms.index(arm)
        self.frequencies[index] += 1
        self.sums[index] += reward
        self.expected_values[index] = self.sums[index] / self.frequencies[index]


# The bandits that have made a practice run, each with a copy from before it. They are graded on other arms.
before_practice: list[tuple[Any, Any]] = []


def simulate(bandit: Any, iterations: int | None = None) -> list[float] | float:
    """A practice run on arms of the classic kind. Returns the rewards, or without `iterations` their total."""
    before_practice.append((bandit, copy.deepcopy(bandit)))
    unused = [-10.0, -5.0] + [random.uniform(1, 1.5) for _ in range(4)]
    random.shuffle(unused)
    bases: dict[str, float] = defaultdict(lambda: unused.pop() if unused else random.uniform(1, 1.5))
    rewards = []
    for _ in range(1000 if iterations is None else iterations):
        arm = arm_in(bandit.run())
        rewards.append(random.gauss(bases[arm], 0.5) + random.uniform(0, 0.5))
        bandit.give_feedback(arm, rewards[-1])
    return sum(rewards) if iterations is None else rewards


def arm_in(answer: Any) -> Any:
    """`numpy.random.choice(arms, 1)` gives an array of one name, which stands for that name."""
    return answer.item() if getattr(answer, "size", None) == 1 else answer


class Printer(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self.send, self.is_on, self.left = send, True, 30_000

    def write(self, text: str) -> int:
        if self.is_on and self.left > 0:
            self.left -= len(text)
            self.send(text)
        return len(text)


def report(error: BaseException) -> str:
    """Gives the fault as JSON, with the line of the student's code where it arose, or 0."""
    if isinstance(error, SyntaxError) and error.filename == PATH:
        return json.dumps({"line": error.lineno, "fault": f"{type(error).__name__}: {error.msg}"})
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == PATH]
    return json.dumps({"line": lines[-1] if lines else 0, "fault": describe(error)})


def describe(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"the module {error.name} is not available here"
    if isinstance(error, SystemExit):
        return "the code called exit() before it was graded"
    if isinstance(error, MemoryError):
        return "the code used more than 1 GB of memory"
    if isinstance(error, EOFError):
        return "nobody can answer input() here"
    return str(error) if isinstance(error, Fault) else f"{type(error).__name__}: {error}"


class Fault(Exception):
    """The code does not keep to the lab's rules."""


class Harness:
    def __init__(self, send: Callable[[str], None]) -> None:
        sys.stdout = sys.stderr = self.printer = Printer(send)
        sys.stdin = io.StringIO()
        for name, content in [("simulator", simulate), ("reference_bandit", ReferenceBandit)]:
            sys.modules[name] = types.ModuleType(name)
            setattr(sys.modules[name], content.__name__, content)
        self.bandits: list[Any] = []
        self.numbers: dict[str, int] = {}
        self.chosen: list[str] = []

    def start(self, code: str, arms: str, rounds: int) -> str:
        try:
            self.numbers = {name: number for number, name in enumerate(json.loads(arms))}
            linecache.cache[PATH] = (len(code), None, code.splitlines(keepends=True), PATH)
            compiled = compile(code.removeprefix("\ufeff"), PATH, "exec")
            random.seed(0)
            self.bandits = [self.build(compiled) for _ in self.in_turn(range(rounds))]
            return self.choose()
        except BaseException as error:
            return report(error)

    def pay(self, rewards: str, is_last: bool) -> str:
        try:
            for bandit, arm, reward in self.in_turn(zip(self.bandits, self.chosen, map(float, rewards.split()))):
                bandit.give_feedback(arm, reward)
            return "[]" if is_last else self.choose()
        except BaseException as error:
            return report(error)

    def in_turn(self, rounds: Any) -> Iterator[Any]:
        """Only the first round's printing is shown."""
        self.printer.is_on = True
        for item in rounds:
            yield item
            self.printer.is_on = False

    def build(self, compiled: types.CodeType) -> Any:
        module = sys.modules["bandit"] = types.ModuleType("bandit")
        module.__file__ = PATH
        before_practice.clear()
        exec(compiled, module.__dict__)
        if not inspect.isclass(getattr(module, "Bandit", None)):
            raise Fault("the code must define class Bandit")
        own = getattr(module, "bandit", None)
        if isinstance(own, module.Bandit) and self.fits(own):
            return next((fresh for practised, fresh in before_practice if practised is own), own)
        return module.Bandit(list(self.numbers))

    def fits(self, bandit: Any) -> bool:
        """Whether a bandit that the module has built is for these arms, as far as it tells."""
        arms = getattr(bandit, "arms", None)
        names = [arm for arm in arms if isinstance(arm, str)] if isinstance(arms, Iterable) else []
        return not names or set(names) == set(self.numbers)

    def choose(self) -> str:
        self.chosen = [arm_in(bandit.run()) for bandit in self.in_turn(self.bandits)]
        for arm in self.chosen:
            if not isinstance(arm, str) or arm not in self.numbers:
                raise Fault(f"run() returned {arm!r:.60}, which is not the name of an arm")
        return json.dumps([self.numbers[arm] for arm in self.chosen])
