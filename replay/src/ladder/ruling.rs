//! From uploads to matches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use hitstop_core::Outcome;
use serde::{Serialize, Serializer};

use super::{Reason, Refusal, unsigned};
use crate::{Report, Verdict};

/// One file that a [`Ladder`](super::Ladder) has judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Upload {
    file: String,
    report: Report,
    refusals: Vec<Refusal>,
}

impl Upload {
    pub(super) fn new(file: String, refusals: Vec<Refusal>, report: Report) -> Self {
        Self { file, report, refusals }
    }

    /// The name that it was judged under.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// What verifying it found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// All that keeps this file from being ranked.
    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// The result, if this file proves one that can be ranked.
    pub fn result(&self) -> Option<&Outcome> {
        self.report.result.as_ref().filter(|_| self.refusals.is_empty())
    }

    /// Whether it is as an honest machine leaves a file, if perhaps a short one.
    fn is_intact(&self) -> bool {
        matches!(self.report.verdict, Verdict::Valid | Verdict::Incomplete)
            && !self.report.was_changed()
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.is_intact() && other.is_intact() && self.report.trail.agrees_with(&other.report.trail)
    }

    /// Greater for a file that proves more.
    fn weight(&self) -> impl Ord + use<> {
        let signed_by_all = self.report.signers.iter().map(|signer| signer.frames).min();
        (self.result().is_some(), self.is_intact(), signed_by_all, self.report.is_valid())
    }
}

/// What a match's uploads prove together. The one that proves most speaks for the match, so a loser
/// cannot spoil it by uploading a false or a short copy. A signature of the decision in any of them
/// counts for all that agree up to there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// The one that proves most is first.
    uploads: Vec<Upload>,
    refusals: Vec<Refusal>,
}

impl Ruling {
    /// One ruling for each [match id](Report::match_id), in the order of their first uploads. An
    /// upload that has no id is a match of its own.
    pub fn all(uploads: impl IntoIterator<Item = Upload>) -> Vec<Self> {
        let (mut matches, mut places) = (Vec::<Vec<Upload>>::new(), BTreeMap::new());
        for upload in uploads {
            let next = matches.len();
            let place = upload.report.match_id.map_or(next, |id| *places.entry(id).or_insert(next));
            match matches.get_mut(place) {
                Some(earlier) => earlier.push(upload),
                None => matches.push(vec![upload]),
            }
        }
        matches.into_iter().map(Self::new).collect()
    }

    fn new(mut uploads: Vec<Upload>) -> Self {
        pool_signatures(&mut uploads);
        uploads.sort_by_key(|upload| Reverse(upload.weight()));
        let (best, others) = (&uploads[0], &uploads[1..]);
        let mut refusals = best.refusals.clone();
        // Only what is signed can dispute, and frames after the decision may not be.
        let disputes = |it: &&Upload| {
            it.result().is_some() && it.report.trail.decision() != best.report.trail.decision()
        };
        refusals.extend(others.iter().find(disputes).map(|other| {
            let message = format!("every machine also signed another version, in {}", other.file);
            Refusal::new(Reason::Disputed, message)
        }));
        Self { uploads, refusals }
    }

    /// The result, if the match can be ranked.
    pub fn result(&self) -> Option<&Outcome> {
        self.best().result().filter(|_| self.refusals.is_empty())
    }

    /// All that keeps the match from being ranked.
    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// The upload that proves most.
    pub fn best(&self) -> &Upload {
        &self.uploads[0]
    }

    /// Every upload of the match, with the [best](Self::best) first.
    pub fn uploads(&self) -> &[Upload] {
        &self.uploads
    }

    /// The other uploads that tell another story than the best, or are damaged or forged. One that
    /// merely stops sooner is not among them.
    pub fn disagreeing(&self) -> impl Iterator<Item = &Upload> {
        self.uploads[1..].iter().filter(|upload| !upload.agrees_with(self.best()))
    }
}

/// Counts a signature of a decision for every upload that reaches the same one. A machine that leaves
/// or returns near the end may have the only copy of its own.
fn pool_signatures(uploads: &mut [Upload]) {
    let mut signed = BTreeSet::new();
    for Upload { report, .. } in uploads.iter() {
        let Some(decision @ (position, _)) = report.trail.decision() else { continue };
        let signers = report.signers.iter().filter(|signer| signer.frames >= position);
        signed.extend(signers.map(|signer| (decision, signer.key)));
    }
    for Upload { report, refusals, .. } in uploads {
        let Some(decision @ (position, _)) = report.trail.decision() else { continue };
        for signer in report.signers.iter_mut().filter(|it| signed.contains(&(decision, it.key))) {
            signer.frames = signer.frames.max(position);
        }
        if refusals.extract_if(.., |refusal| refusal.reason == Reason::Unsigned).count() > 0 {
            refusals.extend(unsigned(report));
            refusals.sort_by_key(|refusal| refusal.reason);
        }
    }
}

#[derive(Serialize)]
struct Object<'a> {
    file: &'a str,
    #[serde(flatten)]
    report: &'a Report,
    ranked: bool,
    refusals: &'a [Refusal],
    disagree: bool,
    uploads: Vec<UploadObject<'a>>,
}

#[derive(Serialize)]
struct UploadObject<'a> {
    file: &'a str,
    verdict: Verdict,
    agrees: bool,
    refusals: &'a [Refusal],
}

impl Serialize for Ruling {
    /// As `hitstop verify --ranked --json` prints it.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let best = self.best();
        let uploads = self.uploads.iter().enumerate().map(|(place, upload)| UploadObject {
            file: &upload.file,
            verdict: upload.report.verdict,
            agrees: place == 0 || upload.agrees_with(best),
            refusals: &upload.refusals,
        });
        let object = Object {
            file: &best.file,
            report: &best.report,
            ranked: self.result().is_some(),
            refusals: &self.refusals,
            disagree: self.disagreeing().next().is_some(),
            uploads: uploads.collect(),
        };
        object.serialize(serializer)
    }
}
