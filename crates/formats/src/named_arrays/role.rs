//! What an array is for, going by its name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    P,
    /// QuantEcon's name for P, which it indexes by state first.
    Q,
    R,
    Gamma,
    States,
    Actions,
    Terminal,
    Start,
}

/// Words that add nothing to a name such as "transition probability matrix".
const FILLERS: [&str; 9] = ["the", "matrix", "matrices", "mat", "array", "vector", "function", "table", "names"];

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        if name.len() > 200 {
            return None;
        }
        let name = name.to_lowercase();
        let words = name.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<&str> = words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect();
        // A name such as "forest_P" says first which world it belongs to.
        let last_word = || Self::of_joined(words.last()?).filter(|role| matches!(role, Self::P | Self::R));
        match Self::of_joined(&words.concat()) {
            // A Q table holds action values.
            Some(Self::Q) if name.contains("table") => None,
            role => role.or_else(last_word),
        }
    }

    fn of_joined(name: &str) -> Option<Self> {
        Some(match name {
            "p" | "t" | "transition" | "transitions" | "probabilities" => Self::P,
            "transitionprobability" | "transitionprobabilities" | "transitionprobs" => Self::P,
            "q" => Self::Q,
            "r" | "reward" | "rewards" => Self::R,
            "gamma" | "γ" | "discount" | "discountfactor" | "beta" | "β" => Self::Gamma,
            "state" | "states" => Self::States,
            "action" | "actions" => Self::Actions,
            "terminal" | "terminals" | "terminalstates" => Self::Terminal,
            "start" | "starts" | "startstate" | "startstates" | "startdistribution" | "startprobabilities" => {
                Self::Start
            }
            "initial" | "initialstate" | "initialdistribution" | "initialprobabilities" => Self::Start,
            _ => return None,
        })
    }

    /// The key of a world that takes the array.
    pub fn key(self) -> &'static str {
        match self {
            Self::P | Self::Q => "P",
            Self::R => "R",
            Self::Gamma => "gamma",
            Self::States => "states",
            Self::Actions => "actions",
            Self::Terminal => "terminal",
            Self::Start => "start",
        }
    }
}
