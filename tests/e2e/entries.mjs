/** Students' code, in both languages. */

const python = (run, head = "") => `${head}import math, random

class Bandit:
    def __init__(self, arms):
        self.arms, self.pulls, self.sums = arms, dict.fromkeys(arms, 0), dict.fromkeys(arms, 0.0)

    def run(self):
        ${run}

    def give_feedback(self, arm, reward):
        self.pulls[arm] += 1
        self.sums[arm] += reward
`;

const javascript = (run) => `class Bandit {
  constructor(arms) {
    Object.assign(this, { arms, pulls: arms.map(() => 0), sums: arms.map(() => 0) });
  }

  give_feedback(arm, reward) { this.pulls[this.arms.indexOf(arm)]++; this.sums[this.arms.indexOf(arm)] += reward; }
  run() {
    ${run}
  }
}
`;

export const withRun = { python, javascript };

/** Each `run` is on line 8. */
export const ENTRIES = {
  python: {
    passing: python("return max(self.arms, key=lambda a: random.gauss(self.sums[a] / self.pulls[a], 1.5 / math.sqrt(self.pulls[a])) if self.pulls[a] else math.inf)"),
    failing: python("return random.choice(self.arms)"),
    crashing: python("return self.arms[99]"),
    endless: python("while True: pass"),
  },
  javascript: {
    passing: javascript(`const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
    const draws = this.pulls.map((n, i) => (n ? this.sums[i] / n + (1.5 * normal()) / Math.sqrt(n) : Infinity));
    return this.arms[draws.indexOf(Math.max(...draws))];`),
    failing: javascript("return this.arms[Math.floor(Math.random() * this.arms.length)];"),
    crashing: javascript("return this.arms[99].name;"),
    endless: javascript("for (;;);"),
  },
};

/** Laid out as existing courses hand it in. */
export const HAND_IN = python(
  "return max(self.arms, key=lambda a: self.sums[a] / self.pulls[a] + (0.5 / self.pulls[a]) ** 0.5 if self.pulls[a] else math.inf)",
  `import inspect, os, sys
here = os.path.dirname(os.path.abspath(inspect.getfile(inspect.currentframe())))
sys.path.insert(0, os.path.dirname(here))
from simulator import simulate
from reference_bandit import ReferenceBandit
`,
).concat(`
arms = ["Configuration " + letter for letter in "abcdef"]
bandit, reference = Bandit(arms), ReferenceBandit(arms)
print(len(simulate(reference, 10)), "practice pulls")
`);
