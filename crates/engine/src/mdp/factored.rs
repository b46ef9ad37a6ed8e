//! Models whose state is a pair of numbers that change independently, as the cars at two locations do.
//!
//! A choice leads for certain to an *afterstate*, which is such a pair too. From there each number moves by its own
//! small matrix. The two matrices take the place of the full table, and a sum over next states is taken over one number
//! at a time. For two numbers from 0 to 20, a sweep then needs a hundredth of the multiplications.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{ActionSpace, Convention, Mdp, SUM_TOLERANCE, Successor};
use crate::parameter::MAX_REWARD;
use crate::random::Random;
use crate::{Names, Result, fail};

#[derive(Debug)]
pub(crate) struct Factored {
    /// The afterstate of each choice. The pair (i, j) has the number i × the size of the second part + j.
    afterstates: Vec<u32>,
    parts: Rc<Parts>,
}

#[derive(Debug)]
struct Parts {
    first: Matrix,
    second: Matrix,
    /// The row of the full table for each afterstate. It is multiplied out when somebody first asks for it.
    rows: Vec<OnceCell<Vec<Successor>>>,
}

/// How one part of the state moves: row i has the probability of going from i to each number.
#[derive(Debug)]
struct Matrix {
    rows: Vec<Vec<f64>>,
    /// How many numbers each row can lead to.
    supports: Vec<usize>,
}

impl Mdp {
    /// Makes a model that never ends, and whose state is a pair of numbers that move by the two `matrices`.
    ///
    /// `choices` has the afterstate and the reward R(s,a) of each choice of `space`.
    pub fn factored(
        space: ActionSpace,
        choices: &[(usize, f64)],
        matrices: [Vec<Vec<f64>>; 2],
        start: usize,
    ) -> Result<Self> {
        let ([first, second], count) = (matrices.map(Matrix::new), space.state_count());
        let (first, second) = (first?, second?);
        if first.rows.len() * second.rows.len() != count || space.live_states().count() != count {
            fail!("a factored model needs a state with an action for each pair of rows");
        }
        let is_valid = |&(afterstate, reward): &(usize, f64)| afterstate < count && reward.abs() <= MAX_REWARD;
        if choices.len() != space.choice_count() || !choices.iter().all(is_valid) || start >= count {
            fail!("a factored model needs a start, and for each choice an afterstate and a reward");
        }
        let parts = Parts { first, second, rows: vec![OnceCell::new(); count] };
        Ok(Self::from_parts(space, choices, parts.into(), start))
    }

    fn from_parts(space: ActionSpace, choices: &[(usize, f64)], parts: Rc<Parts>, start: usize) -> Self {
        let empty = Self::without_choices(space.state_count(), Convention::Action);
        let afterstates = choices.iter().map(|&(afterstate, _)| afterstate as u32).collect();
        Self {
            expected_reward: choices.iter().map(|&(_, reward)| reward).collect(),
            outcome_count: choices.iter().map(|&(afterstate, _)| parts.support(afterstate)).sum(),
            factored: Some(Factored { afterstates, parts }),
            starts: vec![start],
            space: space.into(),
            ..empty
        }
    }

    /// The factored model that has only the `kept` choices, one in each state. It is `None` for any other model.
    pub(crate) fn keeping(&self, kept: &[usize], actions: Names) -> Option<Self> {
        let factored = self.factored.as_ref()?;
        let space = ActionSpace {
            states: self.space.states.clone(),
            actions,
            first_choice: (0..=kept.len() as u32).collect(),
            choice_action: vec![0; kept.len()],
            has_added_end: false,
        };
        let choices: Vec<_> =
            kept.iter().map(|&choice| (factored.afterstate(choice), self.expected_reward(choice))).collect();
        Some(Self::from_parts(space, &choices, factored.parts.clone(), self.starts[0]))
    }
}

impl Factored {
    #[inline]
    pub fn afterstate(&self, choice: usize) -> usize {
        self.afterstates[choice] as usize
    }

    /// The row of the full table for `choice`.
    #[inline(never)]
    pub fn successors(&self, choice: usize) -> &[Successor] {
        let (parts, afterstate) = (&*self.parts, self.afterstate(choice));
        parts.rows[afterstate].get_or_init(|| {
            let (first, second) = parts.rows_of(afterstate);
            let products = first.iter().flat_map(|p| second.iter().map(move |q| p * q));
            let successors = products.zip(0..).map(|(probability, next)| Successor { probability, next });
            successors.filter(|successor| successor.probability > 0.0).collect()
        })
    }

    /// The expected value of the next state, from each afterstate. With `values` as a matrix V, this is P₁ V P₂ᵀ.
    pub fn expected_values(&self, values: &[f64]) -> Vec<f64> {
        self.parts.second.times_then_transposed(&self.parts.first.times_then_transposed(values))
    }

    /// Draws the state that follows `afterstate`, with one random number for each part.
    #[inline(never)]
    pub fn sample(&self, afterstate: usize, random: &mut Random) -> usize {
        let (first, second) = self.parts.rows_of(afterstate);
        draw(first, random) * second.len() + draw(second, random)
    }
}

impl Parts {
    fn rows_of(&self, afterstate: usize) -> (&[f64], &[f64]) {
        let width = self.second.rows.len();
        (&self.first.rows[afterstate / width], &self.second.rows[afterstate % width])
    }

    fn support(&self, afterstate: usize) -> usize {
        let width = self.second.rows.len();
        self.first.supports[afterstate / width] * self.second.supports[afterstate % width]
    }
}

impl Matrix {
    fn new(mut rows: Vec<Vec<f64>>) -> Result<Self> {
        let size = rows.len();
        for (number, row) in rows.iter_mut().enumerate() {
            let sum: f64 = row.iter().sum();
            if row.len() != size || !row.iter().all(|&p| p >= 0.0) || (sum - 1.0).abs() > SUM_TOLERANCE {
                fail!("row {number} of a part must have {size} probabilities that sum to 1");
            }
            row.iter_mut().for_each(|probability| *probability /= sum);
        }
        let supports = rows.iter().map(|row| row.iter().filter(|&&probability| probability > 0.0).count()).collect();
        Ok(Self { rows, supports })
    }

    /// The transpose of the product of this matrix and `other`. That and the result are stored row after row.
    fn times_then_transposed(&self, other: &[f64]) -> Vec<f64> {
        // The sums of this many columns fit in the processor's registers, and are worked out together.
        const BLOCK: usize = 8;
        let (size, width) = (self.rows.len(), other.len() / self.rows.len());
        let (mut result, mut block) = (vec![0.0; other.len()], vec![[0.0; BLOCK]; size]);
        for (number, columns) in result.chunks_mut(BLOCK * size).enumerate() {
            for (part, row) in block.iter_mut().zip(other.chunks_exact(width)) {
                part.iter_mut().zip(&row[number * BLOCK..]).for_each(|(to, from)| *to = *from);
            }
            for (index, row) in self.rows.iter().enumerate() {
                let add = |sums: [f64; BLOCK], (probability, part): (&f64, &[f64; BLOCK])| {
                    std::array::from_fn(|column| sums[column] + probability * part[column])
                };
                let sums = row.iter().zip(&block).fold([0.0; BLOCK], add);
                columns[index..].iter_mut().step_by(size).zip(sums).for_each(|(to, sum)| *to = sum);
            }
        }
        result
    }
}

/// Draws an index with these probabilities. What rounding leaves over goes to the last one that is possible.
fn draw(probabilities: &[f64], random: &mut Random) -> usize {
    let (mut left, mut drawn) = (random.unit(), 0);
    for (index, &probability) in probabilities.iter().enumerate().filter(|&(_, &probability)| probability > 0.0) {
        (left, drawn) = (left - probability, index);
        if left < 0.0 {
            break;
        }
    }
    drawn
}
