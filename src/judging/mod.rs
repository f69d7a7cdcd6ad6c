//! Judges programs on a problem's cases: runs them, classifies what happened, and scores it.

mod case_data;
mod checker;
mod classify;
mod contender;
mod engine;
mod examiner;
mod explain;
pub mod jury;
mod result;
mod schedule;
mod score;
mod tools;
mod trial;

pub use case_data::{CaseData, Material};
pub use checker::Assessment;
pub use classify::run_failure;
pub use contender::Entry;
pub use engine::{Engine, EngineOptions, Event};
pub use examiner::{Against, Examiner};
pub use explain::captured_text;
pub use result::{
    CaseResult, ChangedCase, Detail, Expected, GroupResult, ProblemSummary, ProgramResult,
    ReportedLimits, Score, Speech,
};
pub use score::Stop;
pub use tools::ToolFailure;
pub use trial::{Attempt, Trial};
