//! Something wrong with a problem or a submission that does not stop the command that found it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub code: Code,
    /// The problem's id.
    pub problem: Option<String>,
    /// Relative to the workspace.
    pub path: String,
    pub line: Option<u64>,
    /// Its first line says what is wrong; any others give detail.
    pub message: String,
}

impl Finding {
    pub fn new(code: Code, path: String, message: impl Into<String>) -> Self {
        let (severity, message) = (code.severity(), message.into());
        Self { severity, code, problem: None, path, line: None, message }
    }

    pub fn at_line(mut self, line: impl Into<Option<u64>>) -> Self {
        self.line = line.into();
        self
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    InputInvalid,
    AnswerMissing,
    AnswerOrphan,
    AnswerMismatch,
    ReferenceFailed,
    GeneratedStale,
    GeneratorUnstable,
    UnexpectedVerdict,
    CheckerBroken,
    CaseDuplicate,
    TimeMargin,
    BoundUnreached,
    CheckerLenient,
    FileFormat,
    SubmissionUnmatched,
    LanguageMissing,
    Unsupported,
}

impl Code {
    fn severity(self) -> Severity {
        match self {
            Self::InputInvalid
            | Self::AnswerMissing
            | Self::AnswerOrphan
            | Self::AnswerMismatch
            | Self::ReferenceFailed
            | Self::GeneratedStale
            | Self::GeneratorUnstable
            | Self::UnexpectedVerdict
            | Self::CheckerBroken => Severity::Error,
            Self::CaseDuplicate
            | Self::TimeMargin
            | Self::BoundUnreached
            | Self::CheckerLenient
            | Self::FileFormat
            | Self::SubmissionUnmatched
            | Self::LanguageMissing
            | Self::Unsupported => Severity::Warning,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
