//! `check`, `test`, `schema` and `new`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::{Value, json};

use super::{AuthoredJob, Console, Failure, Games, Job, OutputFile, Status, escape};
use crate::content::arena::Arena;
use crate::content::{Authored, Checked, Diagnostics, Files};
use crate::fighter::Fighter;
use crate::replay::needs_pinning;
use crate::{Content, Digest, Severity, Simulation};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write a small, commented content set to start from
    #[command(
        after_help = "Example:\n  hitstop new duel && hitstop test duel\n  hitstop new --fighter dojo"
    )]
    New {
        /// A new or empty folder
        dir: PathBuf,
        /// Write a fighting game with one character, instead of a duel in the arena
        #[arg(long)]
        fighter: bool,
    },
    /// Report every error and warning in content
    #[command(after_help = "Warnings alone exit 0.\n\nExample:\n  hitstop check duel")]
    Check {
        /// Folders or files, each a content set of its own
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Run the scenarios in content
    #[command(after_help = "Example:\n  hitstop test duel --filter fireball")]
    Test {
        /// Folders or files, each a content set of its own
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Run only the scenarios whose name contains this
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
    },
    /// Print the JSON Schema of a content file, for editors
    #[command(after_help = "Example:\n  hitstop schema -o hitstop.schema.json")]
    Schema {
        /// Write it to this file as UTF-8, which PowerShell's `>` does not
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

impl Command {
    pub(super) fn run<S: Games>(self, console: &Console) -> Result<Status, Failure> {
        match self {
            Self::New { dir, fighter: true } if S::offers("frames") => {
                new(&dir, &Fighter::starter_content(), console)
            }
            Self::New { dir, .. } if S::offers("new") => {
                new(&dir, &<Arena>::default_content(), console)
            }
            Self::New { .. } => Err(Failure::could_not_run("this game has no starter content")),
            Self::Check { paths } => Ok(each(&paths, console, |set| Ok(check::<S>(set)))),
            Self::Test { paths, filter } => Ok(each(&paths, console, |set| {
                test::<S>(set, filter.as_deref().unwrap_or_default())
            })),
            Self::Schema { out } => {
                schema(&S::schema().ok_or_else(not_authored)?, out.as_deref(), console)
            }
        }
    }
}

fn schema(schema: &Value, output: Option<&Path>, console: &Console) -> Result<Status, Failure> {
    match output {
        Some(path) => {
            let file = OutputFile::create(path)?;
            let is_quiet = file.shares_standard_output();
            file.commit_with(format!("{schema:#}\n").as_bytes())?;
            if !is_quiet {
                let (json, shown) =
                    (json!({ "path": path.to_string_lossy() }), escape(path.display()));
                console.result(&json, format_args!("wrote {shown}"));
            }
        }
        None => console.result(schema, format_args!("{schema:#}")),
    }
    Ok(Status::Well)
}

fn new(folder: &Path, starter: &Content, console: &Console) -> Result<Status, Failure> {
    let failed = |error| Failure::io("create", folder, &error);
    fs::create_dir_all(folder).map_err(failed)?;
    for entry in fs::read_dir(folder).map_err(failed)? {
        if !entry.map_err(failed)?.file_name().to_string_lossy().starts_with('.') {
            return Err(Failure::could_not_run(format_args!("{} is not empty", folder.display())));
        }
    }
    for (name, text) in starter.files() {
        OutputFile::save(&folder.join(name), text.as_bytes())?;
    }
    let names: Vec<_> = starter.files().map(|(name, _)| name).collect();
    let shown = escape(folder.display());
    console.result(
        &json!({ "path": folder.to_string_lossy(), "files": names }),
        format_args!("wrote {} in {shown}\nnext: hitstop test {shown}", names.join(", ")),
    );
    Ok(Status::Well)
}

/// One path's files, and where to report on them.
#[derive(Clone, Copy)]
struct Set<'a> {
    path: &'a Path,
    files: &'a Files,
    console: &'a Console,
}

/// Runs on every path, whatever became of the earlier ones, and gives the worst status.
fn each(
    paths: &[PathBuf],
    console: &Console,
    run: impl Fn(Set<'_>) -> Result<Status, Failure>,
) -> Status {
    let one = |path: &PathBuf| {
        let files = Files::read(path).map_err(Failure::could_not_run)?;
        run(Set { path, files: &files, console })
    };
    let statuses = paths.iter().map(|path| one(path).unwrap_or_else(|why| why.report(console)));
    statuses.max().unwrap_or(Status::Well)
}

fn check<S: Games>(set: Set<'_>) -> Status {
    let Some(content) = set.files.draft() else {
        return set.refuse(&set.files.report(None));
    };
    S::for_authored(content, Check(set, content))
        .unwrap_or_else(|| S::for_content(content, Check(set, content)))
}

fn test<S: Games>(set: Set<'_>, filter: &str) -> Result<Status, Failure> {
    let Some(content) = set.files.draft() else { return Ok(check::<S>(set)) };
    S::for_authored(content, Test { set, content, filter }).ok_or_else(not_authored)?
}

fn not_authored() -> Failure {
    Failure::could_not_run(
        "this game reads its content in its own way, without schema or scenarios",
    )
}

impl Set<'_> {
    /// Prints the diagnostics of content that has errors, then a line that sums them up.
    fn refuse(self, diagnostics: &Diagnostics) -> Status {
        let [errors, warnings] = self.print(diagnostics);
        self.sum_up(errors, warnings, None)
    }

    /// Prints diagnostics, and counts the errors and the warnings.
    fn print(self, diagnostics: &Diagnostics) -> [usize; 2] {
        for diagnostic in diagnostics.iter() {
            self.console.result(diagnostic, format_args!("{diagnostic}\n"));
        }
        [Severity::Error, Severity::Warning].map(|severity| diagnostics.count(severity))
    }

    fn sum_up(self, errors: usize, warnings: usize, rules_id: Option<Digest>) -> Status {
        let path = self.path.to_string_lossy();
        let id = rules_id.map(|id| format!(", rules id {id}")).unwrap_or_default();
        let counts = format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
        self.console.result(
            &json!({ "path": path, "errors": errors, "warnings": warnings, "rules_id": rules_id }),
            format_args!("{}: {counts}{id}", escape(&path)),
        );
        Status::finding_if(errors > 0)
    }
}

struct Check<'a>(Set<'a>, &'a Content);

impl Check<'_> {
    /// Adds to the diagnostics what only playing can show.
    fn conclude<G: Simulation>(
        self,
        diagnostics: &Diagnostics,
        rules: Option<&G::Rules>,
    ) -> Status {
        let Self(set, content) = self;
        let [errors, mut warnings] = set.print(diagnostics);
        let rules = rules.filter(|_| errors == 0);
        if let Some(cause) = rules.and_then(|rules| needs_pinning::<G>(content, rules)) {
            warnings += 1;
            let message = format!(
                "replays of this content will need `verify --content` or `--trusted`: {cause}"
            );
            let object = json!({ "severity": "warning", "message": message });
            set.console.result(&object, format_args!("warning: {message}\n"));
        }
        set.sum_up(errors, warnings, rules.map(G::rules_id))
    }
}

impl AuthoredJob for Check<'_> {
    type Output = Status;

    fn run<G: Authored>(self) -> Status {
        let checked = Checked::<G>::new(self.1);
        let diagnostics = self.0.files.report(Some(checked.diagnostics()));
        self.conclude::<G>(&diagnostics, checked.rules())
    }
}

impl Job for Check<'_> {
    type Output = Status;

    fn run<G: Simulation>(self) -> Status {
        let Self(set, content) = self;
        match G::load(content) {
            Ok(rules) => self.conclude::<G>(&set.files.report(None), Some(&rules)),
            Err(error) => {
                set.console
                    .result(&json!({ "severity": "error", "message": error.to_string() }), error);
                set.sum_up(1, 0, None)
            }
        }
    }
}

struct Test<'a> {
    set: Set<'a>,
    content: &'a Content,
    filter: &'a str,
}

impl AuthoredJob for Test<'_> {
    type Output = Result<Status, Failure>;

    fn run<G: Authored>(self) -> Self::Output {
        let Set { path, files, console } = self.set;
        let checked = Checked::<G>::new(self.content);
        let diagnostics = files.report(Some(checked.diagnostics()));
        if diagnostics.has_errors() {
            return Ok(self.set.refuse(&diagnostics));
        }
        let (path, mut passed, mut failed) = (path.to_string_lossy(), 0, 0);
        for scenario in checked.scenarios().filter(|one| one.name().contains(self.filter)) {
            let failure = scenario.run().err().map(|failure| files.locate(&failure));
            let name = escape(scenario.name());
            *(if failure.is_some() { &mut failed } else { &mut passed }) += 1;
            console.result(
                &json!({ "path": path, "scenario": scenario.name(), "passed": failure.is_none(), "failure": failure }),
                failure.map_or(format!("ok      {name}"), |why| format!("FAILED  {name}\n{why}\n")),
            );
        }
        if passed + failed == 0 && !self.filter.is_empty() {
            console.note(format_args!("no scenario's name contains `{}`", escape(self.filter)));
        }
        console.text(format_args!("{}: {passed} passed, {failed} failed", escape(&path)));
        Ok(Status::finding_if(failed > 0))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
