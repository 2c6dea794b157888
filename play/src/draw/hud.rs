//! Health, meter, the timer, effects and the combo count.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::prelude::{Color, Rect, Vec2, WHITE, vec2};

use super::theme::{BAD, GOLD, ICE, INK, MUTED, PANEL, PAPER, SIDES, TRACK, color_of};
use super::{Canvas, PAGE, Style, clip, fade, grow, mix};
use crate::view::{Badge, Puppet, View};

/// Player 1's. Everything of player 2's is its mirror image.
const HEALTH: Rect = Rect { x: 40.0, y: 22.0, w: 540.0, h: 26.0 };
const METER: Rect = Rect { x: 300.0, y: 58.0, w: 200.0, h: 10.0 };
const MOST_BADGES: usize = 7;

/// One player's half of the display.
pub(crate) struct Side<'a> {
    pub(crate) canvas: &'a Canvas,
    pub(crate) slot: usize,
}

pub(crate) fn timer(canvas: &Canvas, view: &View) {
    let centre = vec2(PAGE.x / 2.0, 42.0);
    let plate = [(-52.0, -30.0), (52.0, -30.0), (38.0, 42.0), (-38.0, 42.0)];
    canvas.polygon(plate.map(|corner| centre + Vec2::from(corner)), PANEL);
    let (text, color) = match view.seconds_left {
        Some(seconds) => (seconds.min(999).to_string(), if seconds <= 10 { BAD } else { PAPER }),
        None => ("∞".into(), PAPER),
    };
    canvas.text(&text, centre - vec2(1.0, 3.0), Style::display(44.0, color).centred());
    let round = format!("ROUND {}", view.round);
    canvas.text(&round, centre + vec2(0.0, 30.0), Style::plain(12.0, MUTED).centred());
}

impl Side<'_> {
    /// `trail` is the share of health that there was before the latest blows.
    pub(crate) fn health(&self, share: f32, trail: f32) {
        self.bar(grow(HEALTH, 3.0), INK);
        self.bar(HEALTH, TRACK);
        let inner = |share: f32| {
            let width = HEALTH.w * share.clamp(0.0, 1.0);
            Rect { x: HEALTH.right() - width, w: width, ..HEALTH }
        };
        self.bar(inner(trail), Color::from_hex(0xc22b45));
        let color = if share > 0.25 { GOLD } else { Color::from_hex(0xff8f45) };
        self.bar(inner(share), color);
        let shine = inner(share);
        self.bar(Rect { h: 9.0, ..shine }, fade(WHITE, 0.3));
    }

    pub(crate) fn shield(&self, share: f32) {
        let width = HEALTH.w * share.clamp(0.0, 1.0);
        self.bar(Rect::new(HEALTH.right() + 4.0 - width, HEALTH.bottom() - 10.0, width, 10.0), ICE);
    }

    pub(crate) fn name(&self, fighter: &Puppet, is_you: bool) {
        let tag = if is_you { "YOU".into() } else { format!("P{}", self.slot + 1) };
        self.bar(Rect::new(46.0, 57.0, 46.0, 20.0), SIDES[self.slot]);
        self.canvas.text(&tag, self.point(vec2(72.0, 67.0)), Style::display(15.0, INK).centred());
        let name = clip(&fighter.character.replace('_', " ").to_uppercase(), 13);
        self.text(&name, vec2(104.0, 67.0), Style::display(21.0, PAPER).outlined());
    }

    pub(crate) fn meter(&self, fighter: &Puppet) {
        let Some((value, most)) = fighter.meter else { return };
        let share = (value / most).clamp(0.0, 1.0);
        self.bar(grow(METER, 2.0), INK);
        self.bar(METER, TRACK);
        let color = if share < 1.0 { mix(ICE, SIDES[0], 0.4) } else { mix(ICE, WHITE, 0.5) };
        self.bar(Rect { x: METER.right() - METER.w * share, w: METER.w * share, ..METER }, color);
        for quarter in [0.25, 0.5, 0.75] {
            self.bar(Rect { x: METER.x + METER.w * quarter - 1.0, w: 2.0, ..METER }, INK);
        }
        let label = format!("METER {value:.0}");
        let style = Style::plain(12.0, if share < 1.0 { MUTED } else { ICE });
        self.text(&label, vec2(METER.x + 4.0, METER.bottom() + 12.0), style);
    }

    pub(crate) fn rounds(&self, won: u32, needed: u32) {
        for round in 0..needed.min(3) {
            let at = self.point(vec2(HEALTH.right() - 6.0 - round as f32 * 22.0, 65.0));
            self.canvas.circle(at, 9.0, INK);
            self.canvas.circle(at, 6.5, if round < won { GOLD } else { TRACK });
        }
        if needed > 3 {
            self.text(&format!("{won} of {needed}"), vec2(522.0, 86.0), Style::plain(12.0, MUTED));
        }
    }

    /// The team's other fighters, with their shares of health.
    pub(crate) fn partners(&self, partners: &[(String, f32)]) {
        for (row, (name, share)) in partners.iter().enumerate() {
            let area = Rect::new(430.0, 98.0 + 18.0 * row as f32, 140.0, 8.0);
            let width = area.w * share.clamp(0.0, 1.0);
            self.bar(grow(area, 2.0), INK);
            self.bar(area, TRACK);
            self.bar(Rect { x: area.right() - width, w: width, ..area }, GOLD);
            let style = Style::plain(12.0, if *share > 0.0 { PAPER } else { MUTED }).outlined();
            let at = self.point(vec2(area.x - 8.0, area.center().y));
            self.canvas.text(
                &clip(&name.to_uppercase(), 10),
                at,
                style.flush_right(self.slot == 0),
            );
        }
    }

    pub(crate) fn badges(&self, badges: &[Badge]) {
        for (index, badge) in badges.iter().take(MOST_BADGES).enumerate() {
            self.badge(badge, self.point(vec2(68.0 + index as f32 * 62.0, 104.0)));
        }
    }

    /// `age` is the seconds since the count last rose.
    pub(crate) fn combo(&self, hits: u32, age: f32, opacity: f32) {
        let size = 64.0 + 26.0 * (1.0 - age / 0.12).max(0.0);
        let style = |size, color| Style::display(size, fade(color, opacity)).outlined();
        let at = vec2([270.0, PAGE.x - 280.0][self.slot], 200.0);
        self.canvas.text(&hits.to_string(), at, style(size, GOLD).flush_right(true));
        self.canvas.text("HITS", at + vec2(10.0, 13.0), style(26.0, PAPER));
    }

    fn badge(&self, badge: &Badge, at: Vec2) {
        let is_idle = badge.inhibited || badge.name.contains("cooldown");
        let color = if is_idle { MUTED } else { color_of(&badge.name) };
        self.canvas.circle(at, 19.0, INK);
        self.canvas.circle(at, 14.0, mix(color, INK, 0.62));
        self.canvas.curve((at, 16.0), [-FRAC_PI_2, TAU * badge.share_left], 3.0, color);
        let initial = badge.name.chars().take(1).collect::<String>().to_uppercase();
        self.canvas.text(&initial, at, Style::display(18.0, color).centred());
        for (row, word) in badge.name.splitn(2, ['_', '.']).enumerate() {
            let style = Style::plain(13.0, PAPER).centred().outlined();
            self.canvas.text(&clip(word, 10), at + vec2(0.0, 28.0 + 13.0 * row as f32), style);
        }
        if badge.stacks > 1 {
            let corner = at + vec2(16.0, 10.0);
            self.canvas.circle(corner, 10.0, PAPER);
            self.canvas.text(
                &badge.stacks.to_string(),
                corner,
                Style::display(14.0, INK).centred(),
            );
        }
    }

    /// A rectangle that leans.
    fn bar(&self, rect: Rect, color: Color) {
        let (top, bottom, lean) = (rect.top(), rect.bottom(), rect.h * 0.25);
        let corners = [
            (rect.x, top),
            (rect.right(), top),
            (rect.right() + lean, bottom),
            (rect.x + lean, bottom),
        ];
        if rect.w > 0.0 {
            self.canvas.polygon(corners.map(|corner| self.point(corner.into())), color);
        }
    }

    fn text(&self, text: &str, at: Vec2, style: Style) -> f32 {
        self.canvas.text(text, self.point(at), style.flush_right(self.slot == 1))
    }

    fn point(&self, at: Vec2) -> Vec2 {
        if self.slot == 0 { at } else { vec2(PAGE.x - at.x, at.y) }
    }
}
