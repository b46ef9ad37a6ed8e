//! The site's menu. The first example of each section is where that section opens.

pub struct Section {
    pub title: &'static str,
    pub family: &'static str,
    pub examples: &'static [Example],
}

pub struct Example {
    pub title: &'static str,
    pub link: &'static str,
}

const fn example(title: &'static str, link: &'static str) -> Example {
    Example { title, link }
}

pub const SECTIONS: &[Section] = &[
    Section {
        title: "Solve",
        family: "planning",
        examples: &[
            example("4×3 world", "world=aima-4x3&algorithm=value-iteration"),
            example("2×2 corner", "world=corner-2x2&algorithm=value-iteration&step=2"),
            example("Your policy", "world=aima-4x3&algorithm=policy-evaluation&step=1e9"),
            example("Policy iteration", "world=noisy-maze-2x2&step=1"),
            example("Forest", "world=forest"),
            example("Gambler", "world=gambler"),
        ],
    },
    Section {
        title: "Learn",
        family: "learning",
        examples: &[
            example("4×3 world", "world=aima-4x3&algorithm=q-learning"),
            example("2×2 maze", "world=maze-2x2&algorithm=q-learning&step=40"),
            example("Cliff", "world=cliff&algorithm=q-learning"),
            example(
                "Q-learning against SARSA",
                r#"world=cliff&runs=100&step=6000&compare=[{"algorithm":"q-learning"},{"algorithm":"sarsa"}]"#,
            ),
        ],
    },
    Section {
        title: "Bandits",
        family: "bandits",
        examples: &[
            example(
                "Slot machines",
                concat!(
                    r#"world=slot-machines&compare=[{"algorithm":"thompson"},{"algorithm":"ucb1"},"#,
                    r#"{"algorithm":"epsilon-greedy","epsilon":0.1},"#,
                    r#"{"algorithm":"epsilon-greedy","epsilon":{"start":1,"decay":0.99}}]"#,
                ),
            ),
            example(
                "Normal arms",
                concat!(
                    r#"world={"arms":[{"normal":[0.2,1]},{"normal":[1,1]},{"normal":[0.6,1]}],"actions":["A","B","C"]}"#,
                    r#"&compare=[{"algorithm":"ucb1"},{"algorithm":"thompson"},{"algorithm":"epsilon-greedy"}]"#,
                ),
            ),
            example(
                "Ten-armed testbed",
                r#"world=testbed&compare=[{"epsilon":0.1},{"epsilon":0.01},{"epsilon":0}]&view={"plot":"reward"}"#,
            ),
        ],
    },
];
