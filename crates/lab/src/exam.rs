//! The former names of what is in `code`.

#[path = "code.rs"]
mod code;

use std::hash::{DefaultHasher, Hash, Hasher};

use qboard_engine::bandits::{LANGUAGE, MARGIN, PASS_SHARE, TIME_LIMIT};
use qboard_engine::worlds::World;

pub use self::code::{CodeTask as Paper, *};
use crate::catalogue::{Author, SEED, STEPS};
use crate::variant::Variant;

impl Paper {
    /// `None` unless the variant's algorithm is code.
    pub fn of(variant: &Variant) -> Option<Self> {
        let (World::Bandit(bandit), Some(Author::Code)) = (&variant.world.world, variant.algorithm.author()) else {
            return None;
        };
        let settings = &variant.settings;
        let language =
            if settings.is(LANGUAGE, Language::Python.name()) { Language::Python } else { Language::JavaScript };
        let code = variant.experience.code.clone().unwrap_or_else(|| language.starter().into());
        let (seed, rounds, pulls) = (settings.count(SEED), variant.runs(), settings.count(STEPS));
        let mut hasher = DefaultHasher::new();
        (language, &code, variant.world.description(), [seed, rounds, pulls]).hash(&mut hasher);
        let [margin, pass_share, seconds] =
            [MARGIN, PASS_SHARE, TIME_LIMIT].map(|parameter| settings.number(parameter));
        Some(Self {
            id: hasher.finish(),
            language,
            code,
            bandit: bandit.clone(),
            seed,
            rounds,
            pulls,
            margin,
            pass_share,
            seconds,
        })
    }
}
