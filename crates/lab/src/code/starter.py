import random


class Bandit:
    def __init__(self, arms):
        self.arms = arms  # their names
        self.pulls = {arm: 0 for arm in arms}
        self.means = {arm: 0.0 for arm in arms}

    def run(self):
        """Returns the arm to pull next."""
        for arm in self.arms:
            if self.pulls[arm] == 0:
                return arm
        # Can you explore more wisely?
        if random.random() < 0.1:
            return random.choice(self.arms)
        return max(self.arms, key=self.means.get)

    def give_feedback(self, arm, reward):
        self.pulls[arm] += 1
        gap = reward - self.means[arm]
        self.means[arm] += gap / self.pulls[arm]
