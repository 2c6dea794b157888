//! What is too large to be content.

use hitstop_core::Content;

use crate::Diagnostic;
use crate::diagnostic::Source;

/// How deeply tables, lists and folders may nest.
pub(crate) const MAX_DEPTH: usize = 64;

/// Refuses a file of `bytes`, which brings all the files so far to `total_bytes`.
pub(crate) fn check_size(name: &str, bytes: usize, total_bytes: usize) -> Result<(), Diagnostic> {
    let cause = if bytes > Content::MAX_FILE_BYTES {
        format!("this file is past the limit of {} MiB", Content::MAX_FILE_BYTES >> 20)
    } else if total_bytes > Content::MAX_TOTAL_BYTES {
        format!("the content is past the limit of {} MiB in all", Content::MAX_TOTAL_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Diagnostic::past_limit(cause).in_file(name))
}

/// Refuses content whose files are too large.
pub(crate) fn check_sizes(content: &Content) -> Result<(), Diagnostic> {
    let mut total_bytes = 0;
    content.files().try_for_each(|(name, text)| {
        total_bytes += text.len();
        check_size(name, text.len(), total_bytes)
    })
}

/// The keys, values and cells that the content may still have. Each takes a hundred times more
/// memory than its shortest text, so the limit on bytes alone would allow gigabytes.
pub(crate) struct Allowance(usize);

impl Allowance {
    const MAX_VALUES: usize = 2_000_000;

    pub(crate) fn new() -> Self {
        Self(Self::MAX_VALUES)
    }

    pub(crate) fn spend(&mut self, source: &Source<'_>, values: usize) -> Result<(), Diagnostic> {
        self.0 = self.0.checked_sub(values).ok_or_else(|| {
            let cause = format!("the content is past the limit of {} values", Self::MAX_VALUES);
            Diagnostic::past_limit(cause).in_file(source.name)
        })?;
        Ok(())
    }
}
