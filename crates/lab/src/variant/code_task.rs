//! The task that a variant sets a student's code.

use std::hash::{DefaultHasher, Hash, Hasher};

use qboard_engine::bandits::{LANGUAGE, MARGIN, PASS_SHARE, TIME_LIMIT};
use qboard_engine::worlds::World;

use super::Variant;
use crate::catalogue::{Author, SEED, STEPS};
use crate::code::{CodeTask, Language};

impl Variant {
    /// The variant's code and its task, if its algorithm is code.
    pub fn code_task(&self) -> Option<CodeTask> {
        let (World::Bandit(bandit), Some(Author::Code)) = (&self.world.world, self.algorithm.author()) else {
            return None;
        };
        let settings = &self.settings;
        let language =
            if settings.is(LANGUAGE, Language::Python.name()) { Language::Python } else { Language::JavaScript };
        let code = self.experience.code.clone().unwrap_or_else(|| language.starter().into());
        let (seed, rounds, pulls) = (settings.count(SEED), self.runs(), settings.count(STEPS));
        let mut hasher = DefaultHasher::new();
        (language, &code, self.world.description(), [seed, rounds, pulls]).hash(&mut hasher);
        let [margin, pass_share, seconds] =
            [MARGIN, PASS_SHARE, TIME_LIMIT].map(|parameter| settings.number(parameter));
        Some(CodeTask {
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
