//! Recording a case, and verifying the recording.

use std::io;

use hitstop_core::{Digest, Setup, Simulation};
use hitstop_replay::{Ending, Recording, VerifyOptions};

use super::{Pad, Subject, Trace, Trial};
use crate::Case;
use crate::case::Frame;
use crate::failure::Finding;
use crate::watch::Probe;

impl<G: Simulation> Trial<'_, G> {
    pub(super) fn replay(&self, case: &Case, trace: &Trace<G>) -> Result<(), Finding> {
        let file = record(self.subject, &case.setup, &case.frames, self.probe);
        let options = VerifyOptions::<G>::new().with_trusted(true);
        let report = file.and_then(|file| options.verify(file.as_slice()));
        let report = report.map_err(|cause| self.finding(format!("recording failed: {cause}")))?;
        if !report.is_valid() {
            let message = report.message.unwrap_or_default();
            let mut finding = self.finding(format!("it is {}: {message}", report.verdict));
            finding.frame = report.divergence.as_ref().map(|found| found.frame as usize);
            finding.fields = report.divergence.map(|found| found.fields).unwrap_or_default();
            // The verifier's "here" is the replay being played.
            finding.fields.iter_mut().for_each(|f| std::mem::swap(&mut f.here, &mut f.there));
            return Err(finding);
        }
        let last = &trace.seen[case.frames.len()];
        if (report.final_hash, &report.result) != (Some(Digest::of(&last.state)), &last.decision) {
            return Err(self.finding("it is valid, but does not end as the straight run does"));
        }
        Ok(())
    }
}

/// Plays frames straight, into a replay file.
pub(crate) fn record<G: Simulation>(
    subject: &Subject<G>,
    setup: &Setup,
    frames: &[Frame],
    probe: &Probe,
) -> io::Result<Vec<u8>> {
    let mut game = G::new(&subject.rules, setup).map_err(io::Error::other)?;
    let recording = Recording::new(&subject.content, setup);
    let mut recorder = recording.start(Vec::new(), &subject.rules, &game);
    let mut pad = Pad::default();
    for frame in frames {
        probe.beat();
        let inputs = pad.load(&frame.inputs);
        game.step(inputs);
        recorder.record(inputs, &game);
    }
    recorder.finish(if game.outcome().is_some() { Ending::Result } else { Ending::Stopped })
}
