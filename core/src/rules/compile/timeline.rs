//! A timeline becomes plain waits between the frames on which something happens.

use super::Compiler;
use super::script::Assembler;
use crate::def::{self, Step};
use crate::formula::Compiled;
use crate::rules::script::{Instruction, Timeline, Wait};

const MAX_WINDOWS: usize = 64;

/// What happens on a frame, in this order. Opening first keeps a tag that two windows pass
/// between them from being lost for an instant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Happening {
    Open(u8),
    Close(u8),
    Notify(usize),
    End,
}

impl Assembler<'_> {
    pub(super) fn timeline(&mut self, c: &mut Compiler<'_>, from: &def::Timeline, step: &Step) {
        self.forbid_if_instant(c, "timeline");
        let start = c.at("timeline", |c| {
            let start = self.emit(Instruction::StartTimeline(Timeline {
                windows: c.each("windows", &from.windows, |c, window| c.tags("tags", &window.tags)),
                interrupted_by: c.optional_query("interrupted_by", &from.interrupted_by),
                interrupted: 0,
                counters: self.counters,
            }));
            let mut now = 1;
            for (frame, happening) in schedule(c, from) {
                if frame > now {
                    self.emit(Instruction::Wait(Wait::Delay(Compiled::number(
                        (frame - now).into(),
                    ))));
                    now = frame;
                }
                self.happen(c, from, happening);
            }
            start
        });
        self.outcomes(c, step, Some(start));
    }

    fn happen(&mut self, c: &mut Compiler<'_>, from: &def::Timeline, happening: Happening) {
        match happening {
            Happening::Open(index) => _ = self.emit(Instruction::Window { index, open: true }),
            Happening::Close(index) => _ = self.emit(Instruction::Window { index, open: false }),
            Happening::End => _ = self.emit(Instruction::EndTimeline),
            Happening::Notify(index) => {
                let outer = self.instant.replace("a notify");
                c.at("notifies", |c| {
                    c.at(index, |c| self.steps(c, "steps", &from.notifies[index].steps))
                });
                self.instant = outer;
            }
        }
    }
}

fn schedule(c: &mut Compiler<'_>, from: &def::Timeline) -> Vec<(u32, Happening)> {
    let length = from.frames.min(i32::MAX as u32);
    if length == 0 {
        c.error_at("frames", "a timeline needs `frames`, at least 1");
    }
    let mut schedule = vec![(length + 1, Happening::End)];
    c.at("windows", |c| c.report.limit("windows", from.windows.len(), MAX_WINDOWS));
    for (window, index) in from.windows.iter().take(MAX_WINDOWS).zip(0..) {
        let [first, last] = window.frames;
        if first == 0 || first > last || last > length {
            let message =
                format!("a window needs `frames = [first, last]`, rising from 1 to {length}");
            c.at("windows", |c| c.at(usize::from(index), |c| c.error_at("frames", message)));
            continue;
        }
        schedule.push((first, Happening::Open(index)));
        // The end closes what is still open, once the timeline can no longer be interrupted.
        schedule.extend((last < length).then_some((last + 1, Happening::Close(index))));
    }
    let frames = c.each("notifies", &from.notifies, |c, notify| {
        if !(1..=length).contains(&notify.frame) {
            c.error_at("frame", format!("a notify needs a `frame` from 1 to {length}"));
        }
        notify.frame
    });
    schedule.extend(frames.into_iter().zip((0..).map(Happening::Notify)));
    schedule.sort_unstable();
    schedule
}
