//! The small language of magnitudes and conditions.

mod lexer;

pub(crate) use lexer::canonical_text;
/// A formula that cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct FormulaError {
    /// What is wrong.
    pub message: String,
    /// The bytes of the formula that it is about.
    pub span: std::ops::Range<usize>,
    /// The known name that is closest to a misspelt one.
    pub nearest: Option<String>,
}

impl FormulaError {
    fn new(message: impl Into<String>, span: std::ops::Range<usize>) -> Self {
        Self { message: message.into(), span, nearest: None }
    }
}
