//! Ready-made scenarios, as links. The first of each section is where that section of the site opens.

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

/// The blackjack policy that sticks on 20 and 21. Everywhere else it takes the first action, which is to hit.
macro_rules! stick_on_20 {
    () => {
        concat!(
            "&policy={",
            r#""(20,1)":"stick","(20,2)":"stick","(20,3)":"stick","(20,4)":"stick","(20,5)":"stick","#,
            r#""(20,6)":"stick","(20,7)":"stick","(20,8)":"stick","(20,9)":"stick","(20,10)":"stick","#,
            r#""(21,1)":"stick","(21,2)":"stick","(21,3)":"stick","(21,4)":"stick","(21,5)":"stick","#,
            r#""(21,6)":"stick","(21,7)":"stick","(21,8)":"stick","(21,9)":"stick","(21,10)":"stick","#,
            r#""(20,1,ace)":"stick","(20,2,ace)":"stick","(20,3,ace)":"stick","(20,4,ace)":"stick","(20,5,ace)":"stick","#,
            r#""(20,6,ace)":"stick","(20,7,ace)":"stick","(20,8,ace)":"stick","(20,9,ace)":"stick","(20,10,ace)":"stick","#,
            r#""(21,1,ace)":"stick","(21,2,ace)":"stick","(21,3,ace)":"stick","(21,4,ace)":"stick","(21,5,ace)":"stick","#,
            r#""(21,6,ace)":"stick","(21,7,ace)":"stick","(21,8,ace)":"stick","(21,9,ace)":"stick","(21,10,ace)":"stick","#,
            r#""*":"first"}"#,
        )
    };
}

pub const SECTIONS: &[Section] = &[
    Section {
        title: "Planning",
        family: "planning",
        examples: &[
            example("4×3 world", "world=aima-4x3&algorithm=value-iteration"),
            example("2×2 corner", "world=corner-2x2&algorithm=value-iteration&step=2"),
            example("Your policy", "world=aima-4x3&algorithm=policy-evaluation&step=1e9"),
            example("Policy iteration", "world=noisy-maze-2x2&step=1"),
            example("Forest", "world=forest"),
            example("Gambler", "world=gambler"),
            example("Jack’s car rental", "world=car-rental"),
            example(
                "Car rental: each policy in turn",
                r#"world=car-rental&policy={"*":"0"}&view={"picture":"sweeps"}"#,
            ),
            example("Student", "world=student"),
            example("Student’s reward process", "world=student-mrp"),
            example("Racing car", "world=racing-car"),
            example("Recycling robot", "world=recycling-robot"),
            example("Bridge", "world=bridge&step=1e9"),
            example("Discount grid", "world=discount-grid&step=1e9"),
            example("Frozen lake, 8×8", "world=frozen-lake-8x8&step=1e9"),
            example(
                "A model with parameters",
                concat!(
                    r#"world={"parameters":{"p":0.8,"cost":3},"transitions":["#,
                    r#"["working","run","working","p",2],["working","run","broken","1 - p",0],"#,
                    r#"["working","service","working",1,1],["broken","repair","working",1,"-cost"]]}"#,
                    r#"&step=1e9&view={"plot":"p"}"#,
                ),
            ),
        ],
    },
    Section {
        title: "Learning",
        family: "learning",
        examples: &[
            example("4×3 world", "world=aima-4x3&algorithm=q-learning"),
            example("2×2 maze", "world=maze-2x2&algorithm=q-learning&step=40"),
            example(
                "Be the agent",
                r#"world=aima-4x3&algorithm=q-learning&alpha=0.5&moves=[]&view={"hide_model":true}"#,
            ),
            example(
                "Passive learners",
                concat!(
                    r#"world=aima-4x3&episodes=200&exploring_starts=true&runs=50"#,
                    r#"&compare=[{"algorithm":"td","alpha":{"start":1,"harmonic":3,"per":"visit"}},"#,
                    r#"{"algorithm":"direct-utility"},{"algorithm":"passive-adp"}]"#,
                ),
            ),
            example(
                "Q-learning against SARSA",
                r#"world=cliff&runs=100&smoothing=10&step=6000&compare=[{"algorithm":"q-learning"},{"algorithm":"sarsa"}]"#,
            ),
            example(
                "Two typed trials",
                concat!(
                    r#"world=aima-4x3&trials=["(1,1) (1,2) (1,3) (2,3) (3,3) (4,3)","(1,1) (2,1) (3,1) (3,2) (4,2)"]"#,
                    r#"&compare=[{"algorithm":"direct-utility"},{"algorithm":"passive-adp"},{"algorithm":"td","alpha":0.5}]"#,
                ),
            ),
            example("A learned model", "world=aima-4x3&algorithm=passive-adp&episodes=100"),
            example(
                "A greedy agent gets stuck",
                concat!(
                    r#"world=aima-4x3&algorithm=active-adp&episodes=200&runs=20&seed=1&step=1e9"#,
                    r#"&compare=[{"exploration":"greedy"},{"exploration":"optimistic"}]&view={"plot":"loss","show":"wrong"}"#,
                ),
            ),
            example(
                "With a model and without",
                concat!(
                    r#"world=maze-2x2&episodes=100&epsilon=0.3&runs=50&view={"plot":"error"}&compare=[{"algorithm":"q-learning"},"#,
                    r#"{"algorithm":"monte-carlo"},{"algorithm":"active-adp","exploration":"optimistic","tries":1},"#,
                    r#"{"algorithm":"policy-iteration"}]"#,
                ),
            ),
            example("Cliff", "world=cliff&algorithm=q-learning"),
            example(
                "Random walk: TD against Monte Carlo",
                concat!(
                    r#"world=random-walk&initial=0.5&runs=100&compare=[{"algorithm":"td","alpha":0.05},"#,
                    r#"{"algorithm":"td","alpha":0.1},{"algorithm":"td","alpha":0.15},"#,
                    r#"{"algorithm":"direct-utility","alpha":0.01,"label":"MC, α = 0.01"},"#,
                    r#"{"algorithm":"direct-utility","alpha":0.04,"label":"MC, α = 0.04"}]"#,
                ),
            ),
            example("Windy grid", r#"world=windy&steps=8000&step=1e9&view={"plot":"episodes"}"#),
            example(
                "Maximisation bias",
                concat!(
                    r#"world=maximisation-bias&runs=2000&view={"plot":"wrong_start"}"#,
                    r#"&compare=[{"algorithm":"q-learning"},{"algorithm":"double-q"}]"#,
                ),
            ),
            example(
                "Dyna maze",
                r#"world=dyna-maze&runs=30&compare=[{"planning_steps":50},{"planning_steps":5},{"planning_steps":0}]&view={"plot":"length"}"#,
            ),
            example(
                "Prioritised sweeping",
                r#"world=dyna-maze&alpha=1&episodes=12&runs=30&compare=[{"algorithm":"prioritised-sweeping"},{"algorithm":"dyna-q"}]"#,
            ),
            example(
                "Blocking maze",
                r#"world=blocking-maze&runs=20&step=990&compare=[{"algorithm":"dyna-q-plus"},{"algorithm":"dyna-q"}]"#,
            ),
            example(
                "Shortcut maze",
                r#"world=shortcut-maze&runs=10&step=2990&compare=[{"algorithm":"dyna-q-plus"},{"algorithm":"dyna-q"}]"#,
            ),
            example("Taxi", "world=taxi&step=1e9"),
            example(
                "Blackjack: sticking on 20",
                concat!("world=blackjack&algorithm=direct-utility&episodes=500000&step=1e9", stick_on_20!()),
            ),
            example(
                "Blackjack: exploring starts",
                concat!(
                    "world=blackjack&algorithm=monte-carlo&exploration=greedy&exploring_starts=true",
                    r#"&random_first_action=true&episodes=2000000&step=1e9&view={"plot":"error"}"#,
                ),
            ),
            example(
                "Blackjack: importance sampling",
                concat!(
                    r#"world={"name":"blackjack","start":"(13,2,ace)"}&algorithm=off-policy-monte-carlo&episodes=1000&runs=1000"#,
                    r#"&compare=[{"sampling":"ordinary","label":"Ordinary"},{"sampling":"weighted","label":"Weighted"}]"#,
                    r#"&view={"plot":"start_error"}"#,
                    stick_on_20!(),
                ),
            ),
            example(
                "n-step TD",
                concat!(
                    r#"world={"name":"random-walk","states":19,"left_reward":-1}&algorithm=n-step-td&episodes=10&runs=100"#,
                    r#"&sweep={"alpha":[0,0.05,0.1,0.2,0.3,0.4,0.5,0.6,0.8,1]}&step=300&view={"watch":25}"#,
                    r#"&compare=[{"n":1},{"n":2},{"n":4},{"n":8},{"n":16},{"n":32}]"#,
                ),
            ),
            example(
                "Traces",
                r#"world=dyna-maze&algorithm=sarsa&lambda=0.9&alpha=0.5&step=40&view={"show":"traces","plot":"length"}"#,
            ),
            example(
                "Step size on the cliff",
                concat!(
                    r#"world=cliff&episodes=100&runs=30&sweep={"alpha":[0.1,0.25,0.4,0.55,0.7,0.85,1]}"#,
                    r#"&compare=[{"algorithm":"expected-sarsa"},{"algorithm":"sarsa"},{"algorithm":"q-learning"}]"#,
                ),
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
            example(
                "Let me play",
                r#"world={"random_arms":{"count":4,"means":{"uniform":[0,10]},"sd":3},"actions":["A","B","C","D"]}&moves=[]&view={"hide_model":true}"#,
            ),
            example(
                "Drifting means",
                concat!(
                    r#"world={"random_arms":{"count":10,"means":{"uniform":[0,0]}},"drift":0.01}&steps=10000&runs=200&step=3000"#,
                    r#"&compare=[{"alpha":0.1,"label":"α = 0.1"},{"label":"Plain average"}]&view={"plot":"best_arm"}"#,
                ),
            ),
            example(
                "Optimistic starts",
                r#"world=testbed&alpha=0.1&compare=[{"epsilon":0,"initial":5},{"epsilon":0.1}]&view={"plot":"best_arm"}"#,
            ),
            example(
                "UCB against ε-greedy",
                r#"world=testbed&compare=[{"algorithm":"ucb1","boldness":4},{"epsilon":0.1}]&view={"plot":"reward"}"#,
            ),
            example(
                "Rare wins: KL-UCB",
                concat!(
                    r#"world={"arms":[{"bernoulli":0.1},{"bernoulli":0.05},{"bernoulli":0.02},{"bernoulli":0.01}]}&steps=5000"#,
                    r#"&compare=[{"algorithm":"kl-ucb"},{"algorithm":"ucb1"},{"algorithm":"thompson"}]"#,
                ),
            ),
            example(
                "Gradient bandit",
                concat!(
                    r#"world={"random_arms":{"count":10,"means":{"normal":[4,1]}}}&algorithm=gradient&runs=1000&view={"plot":"best_arm"}"#,
                    r#"&compare=[{"alpha":0.1},{"alpha":0.4},{"alpha":0.1,"baseline":false},{"alpha":0.4,"baseline":false}]"#,
                ),
            ),
            example(
                "Parameter study",
                concat!(
                    r#"world=testbed&runs=300&view={"plot":"reward_study"}&compare=["#,
                    r#"{"label":"ε-greedy","sweep":{"epsilon":[0.0078,0.0156,0.0313,0.0625,0.125,0.25]}},"#,
                    r#"{"algorithm":"gradient","sweep":{"alpha":[0.0313,0.0625,0.125,0.25,0.5,1]}},"#,
                    r#"{"algorithm":"ucb1","sweep":{"boldness":[0.0156,0.0625,0.25,1,4,16]}},"#,
                    r#"{"epsilon":0,"alpha":0.1,"label":"Optimistic greed","sweep":{"initial":[0.25,0.5,1,2,4]}}]"#,
                ),
            ),
            example(
                "Kuleshov and Precup, little noise",
                concat!(
                    r#"world={"random_arms":{"count":10,"means":{"uniform":[0,1]},"sd":0.1}}&initial=1&opening_round=false&runs=1000"#,
                    r#"&compare=[{"algorithm":"softmax","temperature":0.01},{"epsilon":0.005},"#,
                    r#"{"algorithm":"reinforcement-comparison","beta":0.95},{"algorithm":"ucb1"},{"algorithm":"ucb1-tuned"},"#,
                    r#"{"algorithm":"pursuit","beta":0.5}]"#,
                ),
            ),
            example(
                "Kuleshov and Precup, much noise",
                concat!(
                    r#"world={"random_arms":{"count":10,"means":{"uniform":[0,1]},"sd":1}}&initial=1&opening_round=false&runs=1000"#,
                    r#"&compare=[{"algorithm":"softmax","temperature":0.05},{"epsilon":0.1},"#,
                    r#"{"algorithm":"reinforcement-comparison","beta":0.98},{"algorithm":"ucb1"},{"algorithm":"ucb1-tuned"},"#,
                    r#"{"algorithm":"pursuit","beta":0.05}]"#,
                ),
            ),
            example(
                "Discarding arms",
                r#"world=slot-machines&algorithm=elimination&steps=3000&step=500&view={"plot":"pulls"}"#,
            ),
        ],
    },
    Section {
        title: "Hidden state",
        family: "hidden-state",
        examples: &[
            example("Listen for the tiger", "world=tiger&algorithm=play&moves=listen"),
            example("Lines over beliefs", "world=tiger&algorithm=belief-value-iteration"),
            example("The tiger’s optimal agent", "world=tiger&algorithm=belief-agent"),
            example("Poor hearing", r#"world={"name":"tiger","accuracy":0.65}&step=1e9"#),
        ],
    },
    Section {
        title: "Uses",
        family: "applications",
        examples: &[
            example("Explained recommendations", "world=recommender"),
            example("A business process", "world=process-ab"),
            example("The fair arena", "world=fair-arena"),
            example("A crawling robot", "world=crawler"),
            example("Inverse RL", "world=inverse"),
            example(
                "Four ways to recommend",
                r#"world=recommender&compare=[{},{"algorithm":"linucb"},{"algorithm":"context-blind"},{"algorithm":"random-card"}]"#,
            ),
            example(
                "Everyone gets the same explanation",
                r#"world=recommender&compare=[{"interactions":false,"label":"No interactions"},{"label":"Interactions"}]&step=4000"#,
            ),
            example(
                "A bandit against an A/B test",
                r#"world=process-ab&compare=[{"algorithm":"thompson"},{"algorithm":"ab-test"}]"#,
            ),
            example(
                "How long should a test run?",
                r#"world=process-ab&compare=[{"algorithm":"ab-test","explore_pulls":10},{"algorithm":"ab-test","explore_pulls":50},{"algorithm":"ab-test","explore_pulls":200},{"algorithm":"thompson"}]"#,
            ),
            example(
                "Fair, selfish and random pairs",
                r#"world=fair-arena&compare=[{"algorithm":"fairness-reward"},{"algorithm":"selfish-reward"},{"algorithm":"random-moves"}]"#,
            ),
            example(
                "Selfish agents in a 20×20 arena",
                r#"world={"name":"fair-arena","size":20}&algorithm=selfish-reward"#,
            ),
            example(
                "Training on one body or on many",
                r#"world={"name":"crawler","real_arm":1.2}&compare=[{"label":"One body"},{"label":"Varied bodies","variety":0.25}]"#,
            ),
            example("A learned gait races a hand-written one", r#"world=crawler&view={"plot":"lead"}"#),
            example(
                "Different rewards, the same walks",
                r#"world=inverse&step=100&compare=[{"shaping":0},{"shaping":4}]&view={"plot":"fit","watch":1}"#,
            ),
            example(
                "Learn the reward, or copy the moves",
                r#"world=inverse&compare=[{"algorithm":"max-entropy"},{"algorithm":"max-entropy-cells"},{"algorithm":"cloning"}]"#,
            ),
        ],
    },
    Section {
        title: "Code",
        family: "lab",
        examples: &[
            example("Your latest code", "world=bandit-lab-hard&algorithm=code"),
            example("Python", "world=bandit-lab-hard&algorithm=code&language=python"),
            example("JavaScript", "world=bandit-lab-hard&algorithm=code&language=javascript"),
            example("The classic, which greed can pass", "world=bandit-lab&algorithm=code"),
        ],
    },
];
