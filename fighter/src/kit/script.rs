//! A move as an ability, and the way back from a problem in that ability to the move's own keys.

use hitstop_core::def::{Ability, Formula, Notify, Query, Step, Timeline, Whom, Window};
use hitstop_core::{Behaviour, Segment};

use super::vocabulary::DIRECTIONS;
use crate::def::{Character, Move, Settings};
use crate::input::{self, Command};

/// The variables of a move that holds or loops: the frame on which its present timeline began, and
/// how often it has gone back.
pub(crate) const FIRST_FRAME: &str = "first_frame";
pub(crate) const LAPS: &str = "laps";
/// The first frame of the last section whose `while` was false.
const LEFT: &str = "left_frame";

pub(super) fn ability_name(character: &str, name: &str) -> String {
    format!("{character}.{name}")
}

pub(super) fn ability(owner: (&str, &Character), from: &Move, settings: &Settings) -> Ability {
    let mut ability = (Ability::new().retrigger(true).script(opening(from)))
        .asset_tags(&from.asset_tags)
        .owned_tags(&from.owned_tags)
        .requires(from.requires.clone())
        .cooldown_tags(&from.cooldown_tags)
        .on_end(from.on_end.clone());
    ability.condition.clone_from(&from.condition);
    ability.cost.clone_from(&from.cost);
    ability.cooldown.clone_from(&from.cooldown);
    ability.set.clone_from(&from.set);
    match &sections(from)[..] {
        [] => {
            let timeline = timeline(from.last_frame().max(1), from.windows.clone(), notifies(from));
            ability.script.push(timeline);
        }
        sections => {
            ability.variables.extend([FIRST_FRAME, LAPS, LEFT].map(|name| (name.into(), 0.into())));
            ability.script.extend(sections.iter().map(|section| section.step(from, settings)));
        }
    }
    let next = from.next.as_ref().filter(|next| owner.1.r#move.contains_key(*next));
    ability.script(next.map(|next| Step::new().activate(ability_name(owner.0, next))))
}

/// The steps before the first timeline.
fn opening(from: &Move) -> Vec<Step> {
    let stuns = Query::any_of(["State.Stunned.Hit", "State.Stunned.Block", "State.Stunned.Down"]);
    let escape = from.escapes().then(|| Step::new().remove_tagged(stuns).to(Whom::Owner));
    let reset = || Step::new().assign(FIRST_FRAME, 0).assign(LAPS, 0).assign(LEFT, 0);
    escape.into_iter().chain((!sections(from).is_empty()).then(reset)).collect()
}

fn timeline(frames: u16, windows: Vec<Window>, notifies: Vec<Notify>) -> Step {
    let timeline = Timeline::new().frames(frames).windows(windows).notifies(notifies);
    Step::new().timeline(timeline.interrupted_by("State.Stunned"))
}

/// The move's own, and then those that follow its `carry`.
fn notifies(from: &Move) -> Vec<Notify> {
    let mut notifies = from.notifies.clone();
    let path = || from.carry.iter().filter(|point| (1..=from.last_frame()).contains(&point.frame));
    let mut notify = |frame: u16, step: Step| {
        // A move without an input follows one that has hit.
        let step = if from.input.is_empty() {
            step
        } else {
            Step::new().when("has_hit(self)").then([step])
        };
        notifies.push(Notify::new().frame(frame).steps([step]));
    };
    // A step on one frame is seen on that frame, so it sets off a frame after the last point.
    let mut earlier = None;
    for point in path() {
        let frame = earlier.replace(point.frame).map_or(point.frame, |earlier| earlier + 1);
        let ticks = u32::from((point.frame + 1).saturating_sub(frame));
        let step = Step::new().call("carry").with("x", point.x).with("y", point.y);
        notify(frame.min(point.frame), step.with("ticks", ticks));
    }
    if let Some(last) = earlier.filter(|&last| last < from.last_frame()) {
        notify(last + 1, Step::new().call("release"));
    }
    notifies
}

/// Frames that play as one timeline.
struct Section {
    first: u16,
    last: u16,
    /// The key that makes them repeat.
    repeats: Option<&'static str>,
}

/// None, unless the move has a `hold` or a `loop` that is in order.
fn sections(from: &Move) -> Vec<Section> {
    let hold = from.hold.as_ref().map(|hold| ([hold.frame; 2], "hold"));
    let mut repeats: Vec<_> =
        hold.into_iter().chain(from.looped().map(|it| (it, "loop"))).collect();
    repeats.sort_unstable();
    let (mut sections, mut next, end) = (Vec::new(), 1, from.last_frame().min(u16::MAX - 1));
    for ([first, last], key) in repeats {
        if first < next || last < first || last > end {
            return Vec::new();
        }
        sections.extend((next < first).then(|| Section {
            first: next,
            last: first - 1,
            repeats: None,
        }));
        sections.push(Section { first, last, repeats: Some(key) });
        next = last + 1;
    }
    let rest = Section { first: next, last: end, repeats: None };
    sections.extend((next > 1 && next <= end).then_some(rest));
    sections
}

impl Section {
    fn step(&self, from: &Move, settings: &Settings) -> Step {
        let (first, last) = (u32::from(self.first), u32::from(self.last));
        let windows =
            from.windows.iter().filter(|window| self.meets(window.frames)).map(|window| {
                window
                    .clone()
                    .frames(window.frames.map(|frame| frame.clamp(first, last) + 1 - first))
            });
        let notifies = notifies(from).into_iter().filter(|notify| self.meets([notify.frame; 2]));
        let notifies = notifies.map(|notify| notify.clone().frame(notify.frame + 1 - first));
        let laps = format!("{LAPS} + ({FIRST_FRAME} == {first})");
        let mut steps = vec![
            Step::new().assign(FIRST_FRAME, first).assign(LAPS, laps),
            timeline(self.last + 1 - self.first, windows.collect(), notifies.collect()),
        ];
        let (test, times) = match (self.repeats, &from.hold, &from.r#loop) {
            (Some("hold"), Some(hold), _) => {
                (hold.r#while.clone().or_else(|| input_is_held(from, settings)), hold.ticks)
            }
            (Some(_), _, Some(own)) => (own.r#while.clone(), own.times),
            _ => (None, Some(1)),
        };
        let leave = vec![Step::new().assign(LEFT, first)];
        steps.extend(test.map(|test| Step::new().when(test).otherwise(leave)));
        let mut step = Step::new().repeat(steps).until(format!("{LEFT} == {first}"));
        step.times = times.map(|times| u32::from(times).into());
        step
    }

    fn meets(&self, [first, last]: [u32; 2]) -> bool {
        first <= u32::from(self.last) && last >= u32::from(self.first)
    }
}

/// A test that the move's first input is still held, if anything of it can be.
pub(super) fn input_is_held(from: &Move, settings: &Settings) -> Option<Formula> {
    let held = Command::parse(&from.input, true, settings, Behaviour::LATEST).ok()?[0].held();
    let buttons = settings.buttons.iter().map(String::as_str).zip((0..).map(input::button));
    let names = buttons.chain(DIRECTIONS).filter(|(_, bit)| held & bit != 0);
    let tests: Vec<_> = names.map(|(name, _)| format!("holding(self, {name})")).collect();
    (!tests.is_empty()).then(|| tests.join(" and ").into())
}

/// The path within a move of what has this path within its ability.
pub(super) fn relocate(from: &Move, path: &[Segment]) -> Vec<Segment> {
    let [Segment::Key(key), Segment::Index(step), rest @ ..] = path else { return path.to_vec() };
    if key != "script" {
        return path.to_vec();
    }
    let sections = sections(from);
    let Some(section) = step.checked_sub(opening(from).len()).and_then(|it| sections.get(it))
    else {
        return rest.get(1..).unwrap_or_default().to_vec();
    };
    let [_, _, _, Segment::Key(list), Segment::Index(nth), rest @ ..] = rest else {
        return section.repeats.into_iter().chain(["while"]).map(Segment::from).collect();
    };
    let frames: Vec<_> = match list.as_str() {
        "windows" => from.windows.iter().map(|window| window.frames).collect(),
        _ => from.notifies.iter().map(|notify| [notify.frame; 2]).collect(),
    };
    let place = (0..frames.len()).filter(|&place| section.meets(frames[place])).nth(*nth);
    let start = [list.as_str().into()].into_iter().chain(place.map(Segment::from));
    start.chain(rest.iter().cloned()).collect()
}
