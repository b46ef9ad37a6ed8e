//! What the board says and shows of the planner's lines, and of a game.

use qboard_engine::expr::{Expr, Role, Source, Symbol, given};
use qboard_engine::numeral::{count, fixed, short, signed};
use qboard_engine::parameter::Settings;
use qboard_engine::rules::look_ahead;
use qboard_engine::update::{Alternative, Update};
use qboard_engine::worlds::Direction;
use serde::{Deserialize, Serialize};

use super::value_iteration::are_best;
use super::{ADVICE, Action, BeliefValueIteration, EVEN, Game, PLANNER, PLAY, Side, Surface, Turn};
use super::{bayes, nearest_listed, part};
use crate::{Annotations, Button, Change, Report, Snapshot, Value};

/// What the picture of the lines shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub horizon: u64,
    pub surface: Surface,
    /// At the end, the last backup is explained. This is then the surface that it read.
    pub earlier: Option<Surface>,
    /// The belief that is backed up.
    pub belief: f64,
    /// The beliefs that its actions can lead to.
    pub next_beliefs: Vec<f64>,
}

/// What the picture of the doors shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doors {
    pub belief: f64,
    pub last: Option<Turn>,
    /// How often the tiger has been heard on each side since it was placed.
    pub heard: [u64; 2],
    pub total_reward: f64,
    /// The best action at this belief, if it is to be shown.
    pub advice: Option<Action>,
}

impl Lines {
    /// The surface whose values the explained backup reads.
    pub fn read(&self) -> &Surface {
        self.earlier.as_ref().unwrap_or(&self.surface)
    }
}

impl BeliefValueIteration {
    /// Describes the lines, and the next backup of the starting belief. At the end it describes the last one.
    pub fn report(&self, is_finished: bool) -> (Report, Update) {
        let (belief, value) = (self.tiger.start_belief, self.start_value());
        let outcomes = Action::ALL.into_iter().flat_map(|action| self.tiger.outcomes(action, belief));
        let lines = Lines {
            horizon: self.horizon,
            surface: self.surface.clone(),
            earlier: is_finished.then(|| self.earlier.clone()),
            belief,
            next_beliefs: outcomes.map(|(_, next)| next).collect(),
        };
        let update = self.explain_backup(lines.read(), belief);
        let horizon = count(self.horizon + u64::from(!is_finished));
        let play = vec![Change::Algorithm(PLAY.about.name.into()), Change::Step(u64::MAX)];
        let report = Report {
            heading: format!("Horizon {horizon}: back up b = {}", short(belief)),
            aside: if is_finished { String::new() } else { format!("now {}", fixed(value, 2)) },
            decimals: 2,
            ideal: None,
            annotations: Annotations {
                caption: self.caption(),
                facts: self.facts(),
                buttons: vec![Button::of_changes("Let me play", play)],
            },
            snapshot: Snapshot::TigerLines(lines.into()),
        };
        (report, update)
    }

    fn explain_backup(&self, v: &Surface, belief: f64) -> Update {
        let mut update = Update::default();
        let sums = Action::ALL.map(|action| self.action_value(v, action, belief, &update));
        let best = are_best(sums.each_ref().map(Expr::value));
        let sources = |action| -> Vec<Source> {
            let outcomes = self.tiger.outcomes(action, belief).into_iter();
            outcomes.map(|(probability, next)| Source { part: part(next), weight: Some(probability) }).collect()
        };
        for (action, sum) in Action::ALL.into_iter().zip(sums) {
            let choice = nearest_listed(belief) * Action::ALL.len() + action.index();
            update.alternatives.push(Alternative { choice, sum, sources: sources(action), best: best[action.index()] });
        }

        // The rule shows the best action's row again, with its reward and its sum each as one number.
        let action = Action::ALL[best.iter().position(|&is_best| is_best).unwrap_or(0)];
        let outcomes = self.tiger.outcomes(action, belief);
        let mut later = Role::Evidence.term("∑ P(o|b,a) V(b′)", outcomes.iter().map(|&(p, b)| p * v.value(b)).sum());
        later.sources = sources(action);
        let reward = Role::Reward.term("r(b,a)", action.expected_reward(belief));
        let rule = look_ahead(reward.into(), given(Symbol::GAMMA, self.gamma), later.into());
        update.assign(Role::Subject.term("V(b)", rule.value()).of(part(belief)), Expr::Max(rule.into()));

        let heard = Vec::from_iter(self.tiger.outcomes(Action::Listen, belief).iter().map(|&(_, next)| short(next)));
        update.remark =
            Some(format!("Listening leads to b′ = {}. Opening a door leads to b′ = {EVEN}.", heard.join(" or ")));
        update
    }

    fn caption(&self) -> String {
        let steps = if self.horizon == 1 { "1 step".into() } else { format!("{} steps", count(self.horizon)) };
        match self.horizon {
            0 => "With no steps left, every belief has the value 0.".into(),
            _ => format!("With {steps} left, V is the upper surface of {} lines.", self.surface.lines().len()),
        }
    }

    fn facts(&self) -> Vec<(String, Vec<String>)> {
        let (mut facts, mut from) = (Vec::new(), 0.0);
        for (action, to) in self.surface.regions().into_iter().filter(|_| self.horizon > 0) {
            facts.push((action.title().into(), vec![format!("best from b = {} to {}", fixed(from, 3), fixed(to, 3))]));
            from = to;
        }
        let value =
            |belief| (format!("b = {}", short(belief)), vec![format!("V = {}", fixed(self.surface.value(belief), 2))]);
        facts.extend((0..=10).map(|tenths| value(f64::from(tenths) / 10.0)));
        facts
    }
}

impl Game {
    /// Describes the game and its last move. `plan` is the optimal plan, and `is_played` says that the reader moves.
    pub fn report(
        &self,
        plan: &BeliefValueIteration,
        is_played: bool,
        settings: &Settings,
        seed: u64,
    ) -> (Report, Update) {
        let gives_advice = !is_played || settings.is(ADVICE, true);
        let doors = Doors {
            belief: self.belief,
            last: self.last,
            heard: self.heard,
            total_reward: self.total_reward,
            advice: gives_advice.then(|| plan.best_action(self.belief)),
        };
        let (heading, update) = self.explain_last_move(is_played);
        let lines = vec![Change::Algorithm(PLANNER.about.name.into()), Change::Step(u64::MAX)];
        let mut buttons = if is_played { self.buttons(gives_advice, seed) } else { Vec::new() };
        buttons.push(Button::of_changes("Show the lines", lines));
        let report = Report {
            heading,
            aside: self.last.map(|turn| format!("reward {}", signed(turn.reward))).unwrap_or_default(),
            decimals: 4,
            ideal: Some(("return", plan.start_value())),
            annotations: Annotations { caption: doors.caption(), facts: doors.facts(), buttons },
            snapshot: Snapshot::TigerDoors(doors.into()),
        };
        (report, update)
    }

    fn explain_last_move(&self, is_played: bool) -> (String, Update) {
        let (mut update, number) = (Update::default(), count(self.moves));
        let Some(Turn { action, belief_before, side, .. }) = self.last else {
            update.remark = Some(format!(
                "One door hides a tiger (−100), and the other a treasure (+10). Listening costs 1, and gives the correct side with probability {}.",
                short(self.rules.accuracy)
            ));
            return (if is_played { "Listen, or open a door" } else { "The tiger is hidden" }.into(), update);
        };
        let Action::Open(door) = action else {
            let [if_left, if_right] = [("P(o|left)", Side::Left), ("P(o|right)", Side::Right)]
                .map(|(symbol, tiger)| given(symbol, self.rules.likelihood(side, tiger)));
            let before = Role::Evidence.term("b", belief_before).of(part(belief_before));
            let rule = bayes(before.into(), if_left, if_right, given(Symbol::ONE, 1.0));
            update.assign(Role::Subject.term("b′", rule.value()).of(part(self.belief)), rule);
            update.because("listen", format!("and observe o, a growl on the {}", side.name()));
            update.remark =
                Some("This is Bayes’ rule. The belief b is the probability that the tiger is on the left.".into());
            return (format!("Move {number}: a growl on the {}", side.name()), update);
        };
        let risk = if door == Side::Left { belief_before } else { 1.0 - belief_before };
        update.because("open", format!("the {} door", door.name()));
        update.remark = Some(format!(
            "The probability of the tiger behind this door was {}, so the expected reward was {}. The tiger is now placed again at random, so the belief returns to {EVEN}.",
            fixed(risk, 4),
            fixed(action.expected_reward(belief_before), 2)
        ));
        (format!("Move {number}: the {}", if door == side { "tiger" } else { "treasure" }), update)
    }

    fn buttons(&self, gives_advice: bool, seed: u64) -> Vec<Button> {
        let keys = [
            (Action::Open(Side::Left), Direction::Left),
            (Action::Listen, Direction::Down),
            (Action::Open(Side::Right), Direction::Right),
        ];
        let act = |(action, key): (Action, _)| Button {
            arrow_key: Some(key),
            ..Button::new(action.title(), Change::Move { step: self.moves, action: action.name().into() })
        };
        let mut buttons = Vec::from(keys.map(act));
        buttons.push(Button::toggle("Advice", gives_advice, Change::setting(ADVICE, Value::Switch(!gives_advice))));
        buttons.push(Button::of_changes("New game", vec![Change::Seed(seed + 1), Change::NoMoves]));
        buttons
    }
}

impl Doors {
    fn caption(&self) -> String {
        match self.last {
            None => "The tiger is behind one of these doors.".into(),
            Some(Turn { action: Action::Listen, side, .. }) => format!("The tiger was heard on the {}.", side.name()),
            Some(Turn { side, .. }) => format!("The tiger was on the {}. Now it hides again.", side.name()),
        }
    }

    fn facts(&self) -> Vec<(String, Vec<String>)> {
        let of_side = |side: Side| {
            let probability = if side == Side::Left { self.belief } else { 1.0 - self.belief };
            let cells =
                [format!("probability {}", fixed(probability, 4)), format!("growls {}", self.heard[side as usize])];
            (format!("Tiger on the {}", side.name()), cells.into())
        };
        let mut facts = Vec::from(Side::BOTH.map(of_side));
        facts.push(("Total reward".into(), vec![short(self.total_reward)]));
        facts.extend(self.advice.map(|action| ("Best action".into(), vec![action.title().into()])));
        facts
    }
}
