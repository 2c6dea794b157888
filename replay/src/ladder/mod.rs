//! Deciding which uploaded matches count.

mod refusal;
mod ruling;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::Arc;

use hitstop_core::{Behaviour, BuildError, Content, Player, Setup, Simulation};

pub use refusal::{Reason, Refusal};
pub use ruling::{Ruling, Upload};

use crate::{Header, Report, Verdict, VerifyOptions};

/// What a ranked match must be: valid under this content, decided, and signed by every machine up
/// to its decision, with legal picks and default options. Share one between threads.
///
/// It does not know who should have played. Compare a ranked match's
/// [signers](Report::signers), labels and seed with what you expect.
#[must_use]
pub struct Ladder<G: Simulation> {
    options: VerifyOptions<G>,
    rules: Arc<G::Rules>,
    behaviour: Behaviour,
    picks: BTreeSet<String>,
    /// Each name, with a value or with `None` for any.
    setup_options: BTreeSet<(String, Option<String>)>,
}

impl<G: Simulation> Ladder<G> {
    /// A ladder for matches of this content, under the behaviour version that it gets today.
    pub fn new(content: Content) -> Result<Self, BuildError> {
        let options = VerifyOptions::new().with_content(content)?;
        let (rules, behaviour) = options.pinned().expect("it was just pinned").own()?;
        Ok(Self { options, rules, behaviour, picks: [].into(), setup_options: [].into() })
    }

    /// Allows a pick, in any case, that the game does not call [legal](Simulation::is_legal_pick).
    pub fn with_pick(mut self, pick: &str) -> Self {
        self.picks.insert(pick.to_ascii_lowercase());
        self
    }

    /// Allows a setup to have this option, with this value or, for `None`, with any.
    pub fn with_option(mut self, name: &str, value: Option<&str>) -> Self {
        self.setup_options.insert((name.into(), value.map(Into::into)));
        self
    }

    /// Lifts the limit on the work of a match that is longer than an hour.
    pub fn with_trusted(mut self, trusted: bool) -> Self {
        self.options = self.options.with_trusted(trusted);
        self
    }

    /// Verifies one upload, which the caller knows as `file`, and finds all that keeps it from
    /// being ranked. It fails only if `source` does.
    pub fn judge(&self, file: impl Into<String>, source: impl Read) -> io::Result<Upload> {
        let report = self.options.verify(source)?;
        Ok(Upload::new(file.into(), self.refusals(&report), report))
    }

    fn refusals(&self, report: &Report) -> Vec<Refusal> {
        let mut refusals = Vec::new();
        if !report.is_valid() {
            refusals.push(Refusal::new(Reason::Invalid, format!("it is {}", report.verdict)));
        }
        // Nothing more is known of a file that does not play.
        if let (Verdict::Valid | Verdict::Incomplete, Some(header)) =
            (report.verdict, &report.header)
        {
            refusals.extend(undecided(report));
            refusals.extend(unsigned(report));
            refusals.extend(forged(report));
            refusals.extend(self.other_start(header));
            refusals.extend(self.illegal_picks(&header.setup));
            refusals.extend(self.other_options(&header.setup));
        }
        refusals
    }

    fn other_start(&self, header: &Header) -> impl Iterator<Item = Refusal> {
        let declared = (header.declared_start)
            .then(|| Refusal::new(Reason::DeclaredStart, "it starts from a declared state"));
        let (played, own) = (header.behaviour, self.behaviour);
        let message =
            || format!("it was played under behaviour {played}, and the content has {own}");
        declared
            .into_iter()
            .chain((played != own).then(|| Refusal::new(Reason::Behaviour, message())))
    }

    fn illegal_picks(&self, setup: &Setup) -> impl Iterator<Item = Refusal> {
        Player::all(G::players(&self.rules)).filter_map(move |player| {
            let pick = setup.pick(player)?;
            let allowed = G::is_legal_pick(&self.rules, player, pick)
                || self.picks.contains(&pick.to_ascii_lowercase());
            let message = || {
                format!("{player}'s pick `{pick:.80}` is not legal; `--allow-pick` would allow it")
            };
            (!allowed).then(|| Refusal::new(Reason::Pick, message()))
        })
    }

    fn other_options(&self, setup: &Setup) -> Option<Refusal> {
        let is_allowed = |name: &String, value: &String| {
            let mut allowed = self.setup_options.iter().filter(|(known, _)| known == name);
            allowed.any(|(_, only)| only.as_ref().is_none_or(|only| only == value))
        };
        let others = setup.options.iter().filter(|(name, value)| !is_allowed(name, value));
        let others: Vec<_> = others.map(|(name, value)| format!("`{name}={value}`")).collect();
        let others = Some(others.join(", ")).filter(|others| !others.is_empty())?;
        let message = format!("it has the option {others:.500}; `--allow-option` would allow it");
        Some(Refusal::new(Reason::Option, message))
    }
}

fn undecided(report: &Report) -> Option<Refusal> {
    let cause = report.ending.map_or("it is cut short".into(), |ending| ending.to_string());
    let message = format!("the match is not decided: {cause}");
    report.decided_frame.is_none().then(|| Refusal::new(Reason::Undecided, message))
}

fn unsigned(report: &Report) -> Vec<Refusal> {
    let refuse = |message: String| Refusal::new(Reason::Unsigned, message);
    match &report.signers[..] {
        [] => vec![refuse("it is not signed".into())],
        [first, others @ ..]
            if !others.is_empty() && others.iter().all(|it| it.key == first.key) =>
        {
            vec![refuse("one machine signed for every player".into())]
        }
        signers => {
            let needed = report.decided_frame.map_or(0, |frame| frame + 1);
            let signed = Player::all(Player::MAX_COUNT).zip(signers.iter().map(|it| it.frames));
            let short = signed.filter(|&(_, frames)| frames < needed);
            let message = |(player, frames)| {
                format!("{player} signed {frames} frames, and the decision takes {needed}")
            };
            short.map(message).map(refuse).collect()
        }
    }
}

fn forged(report: &Report) -> Option<Refusal> {
    let message = "it was changed after it was recorded: a signature or its seal does not fit";
    report.was_changed().then(|| Refusal::new(Reason::Forged, message))
}
