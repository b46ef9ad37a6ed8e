use qboard_lab::catalogue::Position;
use qboard_lab::explanation::Math;
use qboard_lab::host::{Answer, Task};
use serde_json::json;

use crate::support::*;

#[test]
fn a_backup_reads_as_in_the_lecture() {
    let frame = Board::new(&json!({"world": "aima-4x3"})).look_at(Position::round(4), Some("(3,2)"));
    let explanation = &frame.explanation;
    let rows: Vec<_> = explanation
        .rows
        .iter()
        .map(|row| format!("{} {} {} {}", row.action, row.sum.plain(), row.sign, row.total))
        .collect();
    assert_eq!(rows[0], "up 0.8 × 0.906 + 0.1 × 0.629 + 0.1 × (−1) ≈ 0.688");
    assert_eq!(explanation.workings[0].rule.plain(), "U(s) ← R(s) + γ max_a ∑ P(s′|s,a) U(s′)");
    assert_eq!(explanation.workings[0].numbers.plain(), "0.648 = −0.04 + 1 × 0.688");
    assert_eq!(explanation.aside, "now 0.629, exact 0.660");
}

#[test]
fn notation_changes_the_symbols() {
    let frame = Board::new(&json!({"world": "aima-4x3", "view": {"notation": "sutton-barto"}})).look(Position::step(0));
    assert_eq!(frame.explanation.workings[0].rule.plain(), "V(s) ← r + γ max_a ∑ p(s′|s,a) V(s′)");
}

#[test]
fn a_q_update_reads_as_in_the_book() {
    let frame = Board::new(&json!({"world": "maze-2x2"})).look(Position::step(0));
    let working = &frame.explanation.workings[0];
    assert_eq!(working.rule.plain(), "Q(s,a) ← Q(s,a) + α [r + γ max_a′ Q(s′,a′) − Q(s,a)]");
    assert_eq!(working.numbers.plain(), "−0.10 = 0 + 0.1 × [−1 + 1 × 0 − 0]");
}

/// A pocket calculator for printed lines.
struct Calculator<'a>(std::iter::Peekable<std::str::Chars<'a>>);

impl Calculator<'_> {
    fn work_out(math: &str) -> f64 {
        Calculator(math.replace(' ', "").chars().peekable()).sum()
    }

    fn sum(&mut self) -> f64 {
        let mut total = self.product();
        while let Some(sign) = self.0.next_if(|&sign| "+−".contains(sign)) {
            total += if sign == '+' { self.product() } else { -self.product() };
        }
        total
    }

    fn product(&mut self) -> f64 {
        let mut total = self.operand();
        while let Some(sign) = self.0.next_if(|&sign| "×/".contains(sign)) {
            total = if sign == '×' { total * self.operand() } else { total / self.operand() };
        }
        total
    }

    fn operand(&mut self) -> f64 {
        match self.0.next().unwrap() {
            '−' => -self.operand(),
            '√' => self.operand().sqrt(),
            'l' => (self.0.next(), self.operand().ln()).1,
            '(' | '[' => (self.sum(), self.0.next()).0,
            first => {
                let rest = std::iter::from_fn(|| self.0.next_if(|&next| next.is_ascii_digit() || next == '.'));
                std::iter::once(first).chain(rest).collect::<String>().parse().unwrap()
            }
        }
    }
}

#[track_caller]
fn check_line(line: &str, decimals: usize) {
    let (left, right) = line.split_once(['=', '≈']).unwrap();
    let gap = (Calculator::work_out(left) - Calculator::work_out(right)).abs();
    let allowed = if line.contains('=') { 1e-9 } else { 2.6 * 10f64.powi(-(decimals as i32)) };
    assert!(gap <= allowed, "{line} is off by {gap}");
}

#[test]
fn every_printed_line_survives_a_calculator() {
    for scenario in every_pairing() {
        let mut board = Board::new(&scenario);
        for step in (0..40).chain((40..3000).step_by(97)) {
            let frame = board.look(Position::step(step));
            let rows =
                frame.explanation.rows.iter().map(|row| format!("{} {} {}", row.sum.plain(), row.sign, row.total));
            let lines = frame.explanation.workings.iter().map(|working| Math::plain(&working.numbers));
            lines.chain(rows).for_each(|line| check_line(&line, frame.decimals));
        }
    }
}

#[test]
fn ties_among_the_actions_that_are_left_out_are_called_ties() {
    let frame = Board::new(&json!({"world": "gambler"})).look(Position::step(137));
    assert_eq!(frame.explanation.hidden_rows.as_ref().unwrap(), "and 25 more that tie, and 10 lower");
}

#[test]
fn a_finite_horizon_ends_on_its_own_last_step_and_has_its_own_borders() {
    let scenario = |reward: f64| json!({"world": {"name": "aima-4x3", "step_reward": reward}, "algorithm": "finite-horizon", "horizon": 3});
    let mut board = Board::new(&scenario(-0.04));
    let frame = board.look(Position::END);
    let worked = frame.explanation.workings[0].numbers.plain();
    assert!(worked.starts_with(&qboard_engine::numeral::fixed(frame.tables.values[0], 3)), "{worked}");
    assert!(frame.explanation.reason.as_ref().unwrap().1.contains("3 steps left"));

    let Answer::Sensitivity(found) = board.ask(Task::Vary(1)).unwrap() else { unreachable!() };
    assert!(!found.changes.is_empty());
    for (index, change) in found.changes.iter().enumerate() {
        let [below, above, inside] = [change.at - 1e-5, change.at + 1e-5, found.setting_after(index)]
            .map(|reward| policy(&run(scenario(reward))));
        assert!(below != above && above == inside, "{change:?}: {below}, {above}, {inside}");
    }
}
