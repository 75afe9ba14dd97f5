//! A GPT-2 that is small enough for any test, and the results that it should give.

pub mod reference;
pub mod seeded;
