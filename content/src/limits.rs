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

/// Refuses files that are too large.
pub(crate) fn check_sizes<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<(), Diagnostic> {
    let mut total_bytes = 0;
    files.into_iter().try_for_each(|(name, text)| {
        total_bytes += text.len();
        check_size(name, text.len(), total_bytes)
    })
}

/// Refuses content that loads, but that no replay could hold.
pub(crate) fn check_recordable(content: &Content) -> Result<(), Diagnostic> {
    let (count, name_bytes) = (content.files().len(), content.files().map(|(name, _)| name.len()));
    // A replay writes two lengths beside each name.
    let listing_bytes = name_bytes.sum::<usize>() + 6 * count;
    let text_bytes: usize = content.files().map(|(_, text)| text.len()).sum();
    let cause = if count > Content::MAX_FILES {
        format!("{count} files are past the limit of {}", Content::MAX_FILES)
    } else if text_bytes + listing_bytes > Content::MAX_TOTAL_BYTES + (1 << 20) {
        format!(
            "the files and their names are past the {} MiB",
            (Content::MAX_TOTAL_BYTES >> 20) + 1
        )
    } else {
        return check_sizes(content.files());
    };
    Err(Diagnostic::past_limit(format!("{cause} that a replay holds; merge some of the files")))
}

/// How much there is in a file, counted before anything is built of it.
#[derive(Default)]
pub(crate) struct Size {
    /// Keys, values and lists.
    pub(crate) values: u64,
    pub(crate) tables: u64,
    /// All that the lexer gives, blanks and comments included.
    pub(crate) tokens: u64,
    /// The length of the keys and values, any of which may be a formula.
    pub(crate) text_bytes: u64,
}

impl Size {
    /// About the most bytes that are kept of it. A table may turn out to be a whole definition.
    fn memory(&self) -> u64 {
        100 * self.values + 2500 * self.tables + 24 * self.text_bytes
    }

    /// What parsing it takes besides, which is free again before the next file.
    fn passing_memory(&self) -> u64 {
        48 * self.tokens
    }
}

/// What the content has used of its limits. A value takes a hundred times more memory than its
/// shortest text, so the limit on bytes alone would allow gigabytes.
pub(crate) struct Allowance {
    values: u64,
    memory: u64,
    /// The most that any one file takes while it is parsed.
    passing_memory: u64,
    memory_limit: u64,
}

impl Allowance {
    const MAX_VALUES: u64 = 2_000_000;

    pub(crate) fn new(content: &Content) -> Self {
        Self {
            values: 0,
            memory: 0,
            passing_memory: 0,
            memory_limit: content.memory_limit().unwrap_or(u64::MAX),
        }
    }

    pub(crate) fn spend(&mut self, source: &Source<'_>, size: &Size) -> Result<(), Diagnostic> {
        self.values += size.values;
        self.memory += size.memory();
        self.passing_memory = self.passing_memory.max(size.passing_memory());
        let limit = if self.values > Self::MAX_VALUES {
            format!("{} values", Self::MAX_VALUES)
        } else if self.memory + self.passing_memory > self.memory_limit {
            let mib = self.memory_limit.div_ceil(1 << 20);
            format!(
                "{mib} MiB of memory for content that is not trusted; pin it with \
                 `verify --content`, or lift the limit with `--trusted`"
            )
        } else {
            return Ok(());
        };
        let cause = format!("the content is past the limit of {limit}");
        Err(Diagnostic::past_limit(cause).in_file(source.name))
    }
}
