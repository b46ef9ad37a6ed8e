//! "What does this state's value become?"

use qboard_engine::Mdp;
use qboard_engine::expr::Quantity;
use qboard_engine::numeral::{read, short};
use qboard_engine::rules::look_ahead;
use qboard_lab::frame::{Listing, Picture};

use super::answer::differ;
use super::{Answer, Body, DISCOUNTED_REWARD, NO_DISCOUNT, NO_REWARD, Scene, given, table};

const MOST_OUTCOMES: usize = 16;

/// Whether the backup of `state` has few enough outcomes to work by hand.
pub(super) fn is_short(mdp: &Mdp, state: usize) -> bool {
    mdp.choices(state).map(|choice| mdp.outcomes(choice).len()).sum::<usize>() <= MOST_OUTCOMES
}

/// One state, with the values that its backup reads.
pub(super) struct Backup<'a> {
    scene: &'a Scene<'a>,
    mdp: &'a Mdp,
    pub state: usize,
    values: &'a [f64],
}

impl<'a> Backup<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Option<Self> {
        let (Picture::Values(picture), mdp) = (&scene.frame.picture, scene.mdp()?) else { return None };
        let values = if picture.before.is_empty() { &scene.frame.tables.values } else { &picture.before };
        is_short(mdp, picture.focus).then_some(Self { scene, mdp, state: picture.focus, values })
    }

    /// The action value of a choice, worked out from the printed numbers.
    pub fn by_hand(&self, choice: usize) -> f64 {
        self.worth(self.mdp, choice, &|reward, next| look_ahead(reward, self.scene.gamma(), self.printed(next)))
    }

    fn printed(&self, state: usize) -> f64 {
        self.scene.as_printed(self.values[state])
    }

    fn worth(&self, mdp: &Mdp, choice: usize, term: &dyn Fn(f64, usize) -> f64) -> f64 {
        mdp.outcomes(choice).map(|to| read(&short(to.probability)) * term(read(&short(to.reward)), to.next)).sum()
    }

    /// The outcomes and rewards of `choices`, with a row for each.
    pub fn table(&self, choices: &[usize]) -> Listing {
        let space = self.scene.space;
        let row = |&choice: &usize| {
            let outcomes: Vec<_> = self.mdp.outcomes(choice).collect();
            let has_one_reward = outcomes.iter().all(|to| to.reward == outcomes[0].reward);
            let rewards: Vec<_> = outcomes
                .iter()
                .take(if has_one_reward { 1 } else { MOST_OUTCOMES })
                .map(|to| short(to.reward))
                .collect();
            let ways =
                outcomes.iter().map(|to| format!("{}\u{a0}to\u{a0}{}", short(to.probability), &space.states[to.next]));
            vec![space.action_name(choice).into(), ways.collect::<Vec<_>>().join(", "), rewards.join(", ")]
        };
        table(&["Action", "Probability and next state", "Reward"], choices.iter().map(row).collect())
    }

    pub fn givens(&self, choices: &[usize]) -> Vec<qboard_lab::explanation::Math> {
        let mut next: Vec<_> =
            choices.iter().flat_map(|&choice| self.mdp.successors(choice)).map(|(next, _)| next).collect();
        next.sort_unstable();
        next.dedup();
        let value =
            |state| super::equals(self.scene.typesetter().value_name(state), self.scene.print(self.values[state]));
        [given("γ", self.scene.gamma())].into_iter().chain(next.into_iter().map(value)).collect()
    }
}

pub(super) fn ask(scene: &Scene) -> Option<Body> {
    let (backup, frame, gamma) = (Backup::new(scene)?, scene.frame, scene.gamma());
    let (mdp, state, decimals) = (backup.mdp, backup.state, frame.decimals);
    let update = &frame.explanation.update.0;
    // A leap, such as solving a linear system, has no equation.
    let equation = update.equations.last()?;
    let (exact, follows) = (equation.result.value, !equation.expr.has_max());
    let choices: Vec<_> = mdp.choices(state).filter(|&choice| !follows || frame.arrows()[choice]).collect();
    let mean =
        |worth: &dyn Fn(usize) -> f64| choices.iter().map(|&choice| worth(choice)).sum::<f64>() / choices.len() as f64;
    let best = |worth: &dyn Fn(usize) -> f64| choices.iter().map(|&choice| worth(choice)).fold(f64::MIN, f64::max);
    let combine = |worth: &dyn Fn(usize) -> f64| if follows { mean(worth) } else { best(worth) };
    let with = |mdp: &Mdp, term: &dyn Fn(f64, usize) -> f64| combine(&|choice| backup.worth(mdp, choice, term));

    let by_hand = combine(&|choice| backup.by_hand(choice));
    let is_telling =
        differ(exact, backup.values[state], decimals) && differ(by_hand, with(mdp, &|reward, _| reward), decimals);
    if !is_telling || differ(by_hand, exact, decimals) {
        return None;
    }
    let mut slips = vec![
        (with(mdp, &|reward, next| reward + backup.printed(next)), NO_DISCOUNT.to_owned()),
        (with(mdp, &|_, next| gamma * backup.printed(next)), NO_REWARD.into()),
        (with(mdp, &|reward, next| gamma * (reward + backup.printed(next))), DISCOUNTED_REWARD.into()),
    ];
    if let Some(other) = scene.other_convention() {
        let value =
            |next| if mdp.space().is_terminal(next) { other.terminal_values()[next] } else { backup.printed(next) };
        slips.push((with(&other, &|reward, next| look_ahead(reward, gamma, value(next))), scene.wrong_convention()));
    }
    let latest = with(mdp, &|reward, next| look_ahead(reward, gamma, scene.as_printed(frame.tables.values[next])));
    slips.push((latest, "That reads values from this sweep. A backup reads those of the sweep before.".into()));
    if follows {
        let highest = mdp.choices(state).map(|choice| backup.by_hand(choice)).fold(f64::MIN, f64::max);
        slips.push((highest, "That takes the max over actions. Evaluation follows the policy, good or bad.".into()));
    } else {
        slips.push((
            mean(&|choice| backup.by_hand(choice)),
            "That averages the actions. The backup takes the best one.".into(),
        ));
        let lesser = |&choice: &usize| {
            (
                backup.by_hand(choice),
                format!("That is the sum for {}, and another action does better.", mdp.space().action_name(choice)),
            )
        };
        slips.extend(choices.iter().map(lesser));
    }
    let sure = |choice| {
        let likeliest =
            mdp.outcomes(choice).reduce(|best, to| if to.probability > best.probability { to } else { best });
        likeliest.map_or(0.0, |to| look_ahead(to.reward, gamma, backup.printed(to.next)))
    };
    slips.push((combine(&sure), "That counts only the likeliest outcome. Weigh them all by their chances.".into()));

    let policy = match choices.len() {
        _ if !follows => "",
        1 => " The policy takes the action below.",
        _ => " The policy takes the actions below equally often.",
    };
    // Improving a policy works out the same sums, and leaves the value as it is.
    let prompt = match equation.result.is(Quantity::ActionValue) {
        true => format!(
            "To improve the policy in {}, look one step ahead: what is the highest Q?",
            &mdp.space().states[state]
        ),
        false => format!("Back up {}: what is its new value?{policy}", scene.typesetter().value_name(state).plain()),
    };
    Some(Body {
        prompt,
        givens: backup.givens(&choices),
        table: Some(backup.table(&choices)),
        rule: scene.rule(),
        answer: Answer::number(exact, by_hand, decimals, slips),
        solution: scene.solution(),
    })
}
