//! Where a body's boxes are on the stage.

use hitstop_core::view::Rect;
use hitstop_core::{Num, Vec2};

use crate::def::{Area, TimedArea};
pub(crate) use crate::kit::HALF;
use crate::kit::{Character, Hit, Move, covers};
use crate::state::BodyState;

/// A body with the definitions that give it shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose<'a> {
    pub(crate) character: &'a Character,
    pub(crate) body: &'a BodyState,
    /// The move that it is in.
    pub(crate) now: Option<&'a Move>,
}

impl<'a> Pose<'a> {
    /// The box of its stance.
    pub(crate) fn frame_box(self) -> Rect {
        let (def, half, at) = (&self.character.def, self.character.half_width, self.body.position);
        let height = if self.body.crouching != 0 { def.crouch_height } else { def.height };
        Rect { min: Vec2 { x: at.x - half, y: at.y }, max: at + Vec2 { x: half, y: height } }
    }

    pub(crate) fn pushbox(self) -> Rect {
        let own = self.now.and_then(|now| self.timed(&now.def.pushboxes).next());
        own.unwrap_or_else(|| self.frame_box())
    }

    pub(crate) fn hurtboxes(self) -> impl Iterator<Item = Rect> {
        let areas = self.now.map_or(&[][..], |now| &now.def.hurtboxes);
        let mut own = self.timed(areas).peekable();
        own.peek().is_none().then(|| self.frame_box()).into_iter().chain(own)
    }

    /// The hits that are active, each with its place in the move.
    pub(crate) fn active_hits(self) -> impl Iterator<Item = (usize, &'a Hit, Rect)> {
        let body = self.body;
        let hits = self.now.map_or(&[][..], |now| &now.hits);
        (hits.iter().enumerate())
            .filter(move |(_, hit)| covers(Some(hit.frames), body.frame))
            .map(move |(index, hit)| (index, hit, place(&hit.area, body.position, body.facing)))
    }

    /// Those of them that have not landed.
    pub(crate) fn attacks(self) -> impl Iterator<Item = (usize, &'a Hit, Rect)> {
        self.active_hits().filter(move |(place, ..)| self.body.spent_hits >> place & 1 == 0)
    }

    /// The middle of where a box, which has just made this `travel`, meets the first hurtbox that
    /// it touches.
    pub(crate) fn touched_by(self, attack: Rect, travel: Vec2) -> Option<Vec2> {
        self.hurtboxes().find_map(|hurtbox| swept_meeting(attack, travel, hurtbox))
    }

    fn timed(self, areas: &'a [TimedArea]) -> impl Iterator<Item = Rect> {
        let body = self.body;
        areas.iter().filter(move |area| covers(area.frames, body.frame)).map(move |area| {
            let TimedArea { x, y, width, height, .. } = *area;
            place(&Area { x, y, width, height }, body.position, body.facing)
        })
    }
}

pub(crate) fn place(area: &Area, origin: Vec2, facing: i8) -> Rect {
    let (rear, front) = (area.x, area.x + area.width);
    let (left, right) = if facing < 0 { (-front, -rear) } else { (rear, front) };
    Rect {
        min: origin + Vec2 { x: left, y: area.y },
        max: origin + Vec2 { x: right, y: area.y + area.height },
    }
}

/// The middle of what two boxes share. Boxes that only touch share nothing.
pub(crate) fn meeting(a: Rect, b: Rect) -> Option<Vec2> {
    let min = Vec2 { x: a.min.x.max(b.min.x), y: a.min.y.max(b.min.y) };
    let max = Vec2 { x: a.max.x.min(b.max.x), y: a.max.y.min(b.max.y) };
    (min.x < max.x && min.y < max.y).then(|| (min + max) * HALF)
}

/// As [`meeting`], for a box that has just made this `travel`. One that has gone further than its
/// own size also meets whatever it has stepped over.
#[inline]
pub(crate) fn swept_meeting(moving: Rect, travel: Vec2, other: Rect) -> Option<Vec2> {
    meeting(moving, other)
        .or_else(|| leaps(moving, travel).then(|| sweep(moving, travel, other))?)
}

/// Whether a box with this travel leaves a gap between one place and the next.
pub(crate) fn leaps(moving: Rect, travel: Vec2) -> bool {
    let size = moving.max - moving.min;
    travel.x.abs() > size.x || travel.y.abs() > size.y
}

fn sweep(moving: Rect, travel: Vec2, other: Rect) -> Option<Vec2> {
    // How far back along its travel, from 0 to 1, it overlaps on both axes.
    let (mut from, mut to) = (Num::ZERO, Num::ONE);
    let (near, far) = (moving.min - other.max, moving.max - other.min);
    for (near, far, travel) in [(near.x, far.x, travel.x), (near.y, far.y, travel.y)] {
        if let Some((near, far)) = near.checked_div(travel).zip(far.checked_div(travel)) {
            (from, to) = (from.max(near.min(far)), to.min(near.max(far)));
        }
    }
    let back = travel * ((from + to) * HALF);
    meeting(Rect { min: moving.min - back, max: moving.max - back }, other).filter(|_| from < to)
}
