class Bandit {
  constructor(arms) {
    this.arms = arms; // their names
    this.pulls = arms.map(() => 0);
    this.means = arms.map(() => 0);
  }

  // Returns the arm to pull next.
  run() {
    const { arms, pulls, means } = this;
    if (pulls.includes(0)) return arms[pulls.indexOf(0)];
    // Can you explore more wisely?
    if (Math.random() < 0.1) {
      return arms[Math.floor(Math.random() * arms.length)];
    }
    return arms[means.indexOf(Math.max(...means))];
  }

  give_feedback(arm, reward) {
    const i = this.arms.indexOf(arm);
    this.pulls[i] += 1;
    this.means[i] += (reward - this.means[i]) / this.pulls[i];
  }
}
