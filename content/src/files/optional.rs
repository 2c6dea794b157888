//! Files that are content only if they turn out to be tables. Released folders may hold any JSON
//! or INI file, so nothing about one fails the content.

use std::path::Path;

use hitstop_core::Content;

use super::{Files, encoding, exports, first_bytes};
use crate::Diagnostic;
use crate::diagnostic::Source;
use crate::table::TIDY_SUFFIX;

/// Whether this is the name of an export, or of a tidy table that came out of a replay.
pub(super) fn is_optional(name: &str) -> bool {
    let is_export = |name: &str| name.ends_with(".json") || name.ends_with(".ini");
    match name.strip_suffix(TIDY_SUFFIX) {
        Some(original) => is_export(original) || original.ends_with(".csv"),
        None => is_export(name),
    }
}

impl Files {
    pub(super) fn add_optional_file(&mut self, path: &Path, name: String) {
        let may_be_table = !name.ends_with(".json")
            || first_bytes(path, 256).is_ok_and(|start| exports::json_opens_with(&start, "[{"));
        if may_be_table
            && let Ok(bytes) = first_bytes(path, Content::MAX_FILE_BYTES + 1)
            && self.add_optional(&name, &bytes)
        {
            self.read_from.push(path.to_owned());
            self.paths.insert(name, path.display().to_string());
        }
    }

    /// Says whether the file was ours, and so was added or warned of.
    pub(super) fn add_optional(&mut self, name: &str, bytes: &[u8]) -> bool {
        let Ok(decoded) = encoding::decode(bytes) else { return false };
        let table = if bytes.len() > Content::MAX_FILE_BYTES {
            match exports::starts_as_export(bytes) {
                true => {
                    Err(format!("it is past the limit of {} MiB", Content::MAX_FILE_BYTES >> 20))
                }
                false => Ok(None),
            }
        } else if name.ends_with(TIDY_SUFFIX) {
            Ok(Some(decoded.text.clone()))
        } else {
            exports::tidy(&Source::new(name, &decoded.text))
        };
        let cause = match table {
            Ok(None) => return false,
            Ok(Some(table)) if self.export_bytes + table.len() <= Content::MAX_TOTAL_BYTES => {
                self.export_bytes += table.len();
                self.warn_of_encoding(name, &decoded);
                self.insert(format!("{}{TIDY_SUFFIX}", name.trim_end_matches(TIDY_SUFFIX)), table);
                self.originals.insert(name.to_owned(), decoded.text);
                return true;
            }
            Ok(Some(_)) => "the content is past its limit in all".to_owned(),
            Err(cause) => cause,
        };
        let warning = format!("this starts as a table from Unreal, but is left out: {cause}");
        self.diagnostics.push(Diagnostic::warning(warning).in_file(name));
        true
    }
}
