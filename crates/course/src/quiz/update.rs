//! "What does this estimate become?", for any learner or bandit. The board's own equation is the answer, and the same
//! equation with one term changed is each slip.

use qboard_engine::expr::{Part, Quantity, Role, Term};
use qboard_engine::numeral::read;
use qboard_engine::update::Equation;
use qboard_lab::frame::Listing;

use super::answer::differ;
use super::{Answer, Body, NO_DISCOUNT, NO_REWARD, Scene, equals, table};

const MOST_ACTIONS: usize = 8;

pub(super) fn ask(scene: &Scene) -> Option<Body> {
    let (frame, typesetter, space) = (scene.frame, scene.typesetter(), scene.space);
    let equations = &frame.explanation.update.0.equations;
    let (last, earlier) =
        equations[..=equations.iter().rposition(|equation| equation.result.role == Role::Subject)?].split_last()?;
    // A term such as δ is defined by an earlier equation, which the student works out too.
    let defining = |term: &Term| {
        earlier.iter().find(|equation| term.role == Role::Estimate && equation.result.is_same_quantity(term))
    };
    let leaves: Vec<&Term> = last
        .expr
        .terms()
        .into_iter()
        .flat_map(|term| defining(term).map_or(vec![term], |equation| equation.expr.terms()))
        .collect();
    let work = |change: &dyn Fn(&Term) -> Option<f64>| {
        let leaf = |term: &Term| change(term).unwrap_or_else(|| read(&typesetter.print(term)));
        last.expr
            .evaluate(&|term| defining(term).map_or_else(|| leaf(term), |Equation { expr, .. }| expr.evaluate(&leaf)))
    };
    let (exact, by_hand) = (last.result.value, work(&|_| None));
    let old = leaves.iter().find(|term| term.role == Role::Subject).map(|term| read(&typesetter.print(term)));
    if old.is_some_and(|old| !differ(0.5 * old, 0.5 * exact, frame.decimals)) {
        return None;
    }

    let with_future = |future: f64| work(&|term| (term.role == Role::Evidence).then_some(future));
    let mut slips = vec![(work(&|term| term.is(Quantity::Discount).then_some(1.0)), NO_DISCOUNT.to_owned())];
    let step = scene.next_move();
    let future = leaves.iter().find(|term| term.role == Role::Evidence);
    let mut next_row: Option<Listing> = None;
    let mut next_action = String::new();
    if let (Some(step), Some(future), false) = (step, future, frame.tables.q.is_empty()) {
        let (row, q) = (space.choices(step.next), |choice: usize| scene.as_printed(frame.tables.q[choice]));
        let (best, takes_max) = (row.clone().map(q).fold(f64::MIN, f64::max), future.is(Quantity::MaxNextActionValue));
        if (takes_max || future.is(Quantity::NextActionValue)) && (1..=MOST_ACTIONS).contains(&row.len()) {
            let headings: Vec<_> =
                ["Action"].into_iter().chain(row.clone().map(|choice| space.action_name(choice))).collect();
            let cells = [format!("Q in {}", &space.states[step.next])]
                .into_iter()
                .chain(row.clone().map(|choice| scene.print(q(choice))));
            next_row = Some(table(&headings, vec![cells.collect()]));
            if takes_max {
                let lesser = "That uses an action other than the best one in the next state. This method takes the max, whatever is done next.";
                slips.extend(row.map(|choice| (with_future(q(choice)), lesser.to_owned())));
            } else if let Some(Part::Choice(taken)) = future.sources.first().map(|source| source.part) {
                next_action = format!(" The next action will be {}.", space.action_name(taken));
                slips.push((
                    with_future(best),
                    "That takes the max in place of the action that is taken next, as Q-learning would.".into(),
                ));
            }
        }
    }
    if let Some(old) = old {
        slips.push((
            2.0 * old - by_hand,
            "That has the sign of the error wrong. It is the target less the old estimate.".into(),
        ));
        slips.push((
            work(&|term| term.is(Quantity::StepSize).then_some(1.0)),
            "That is the target itself. The estimate moves only a share α of the way there.".into(),
        ));
        slips.push((by_hand - old, "That is only the change. Add it to the old estimate.".into()));
    }
    // The other convention is worked out for the coming move only, so it says nothing about a return of several.
    let has_one_reward = leaves.iter().filter(|term| term.role == Role::Reward).count() <= 1;
    if let (Some(step), Some(other), true) = (step, scene.other_convention(), has_one_reward) {
        let reward = other.outcomes(step.choice).find(|to| to.next == step.next).map(|to| to.reward);
        let payout = space.is_terminal(step.next).then(|| other.terminal_values()[step.next]);
        let swapped = |term: &Term| {
            if term.role == Role::Reward { reward } else { payout.filter(|_| term.role == Role::Evidence) }
        };
        slips.push((work(&swapped), scene.wrong_convention()));
    }
    slips.push((work(&|term| (term.role == Role::Reward).then_some(0.0)), NO_REWARD.into()));

    let is_count = |term: &Term| term.is(Quantity::Count);
    let uncounted = work(&|term| is_count(term).then_some(term.value - 1.0));
    slips.push((uncounted, "That divides by the samples before this one. This one counts too.".into()));
    let has = |is_meant: &dyn Fn(&Term) -> bool, words: &'static str| {
        if leaves.iter().any(|term| is_meant(term)) { words } else { "" }
    };
    let notes = [
        has(&is_count, " N counts the samples before this one."),
        has(&|term| term.is(Quantity::NextReturn), " G′ is the return from the next step on."),
    ]
    .concat();

    let mut givens = Vec::new();
    for term in
        leaves.iter().filter(|term| !(term.is(Quantity::Constant) || next_row.is_some() && term.role == Role::Evidence))
    {
        let given = equals(typesetter.symbol(term), typesetter.print(term));
        givens.extend((!givens.contains(&given)).then_some(given));
    }
    let subject = match last.result.sources.first().map(|source| source.part) {
        Some(Part::State(state)) => typesetter.value_name(state).plain(),
        Some(Part::Choice(choice)) if step.is_some() => {
            format!("Q({}, {})", &space.states[space.state_of(choice)], space.action_name(choice))
        }
        Some(Part::Choice(arm)) => {
            format!("{} for {}", typesetter.symbol(&last.result).plain(), typesetter.action(arm))
        }
        None => typesetter.symbol(&last.result).plain(),
    };
    let workings = &frame.explanation.workings;
    let is_used = |&index: &usize| {
        index == earlier.len()
            || last
                .expr
                .terms()
                .iter()
                .any(|term| defining(term).is_some_and(|used| std::ptr::eq(used, &earlier[index])))
    };
    let used: Vec<_> = (0..workings.len()).filter(is_used).map(|index| &workings[index]).collect();
    Some(Body {
        prompt: format!("{}.{next_action}{notes} What does {subject} become?", frame.explanation.heading),
        givens,
        table: next_row,
        rule: used.iter().map(|working| working.rule.clone()).collect(),
        answer: Answer::number(exact, by_hand, frame.decimals, slips),
        solution: used.iter().flat_map(|working| [working.rule.clone(), working.numbers.clone()]).collect(),
    })
}
