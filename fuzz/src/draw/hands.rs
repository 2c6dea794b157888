//! Input generators.
//!
//! Each run uses a few of the styles and a few of the buttons. Evenly random bits would hardly
//! ever hold a charge, enter a motion or leave an ability alone until it ends.

use hitstop_core::{Bot, Input, Player, Rng, Simulation};

use super::{Reflection, one_of};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Nothing.
    Idle,
    /// New random bits on every tick.
    Noise,
    /// Buttons go down and come up one at a time.
    Hold,
    /// One chord, pressed and released in a quick rhythm.
    Mash,
    /// One button or chord after another, as in a motion or a combo.
    Taps,
    /// The game's own bot.
    Bot,
    /// Whatever the first player does, mirrored if the game can, which makes ties.
    Echo,
}

/// Every player's generator for one run.
pub(crate) struct Hands<G: Simulation> {
    styles: Vec<Style>,
    buttons: Buttons,
    /// The most ticks that a player keeps to one style.
    patience: u32,
    hands: Vec<Hand<G>>,
    echo: Reflection,
}

struct Hand<G: Simulation> {
    bot: Option<Box<dyn Bot<G>>>,
    style: Style,
    style_ticks: u32,
    /// The most ticks between two changes.
    pace: u32,
    wait: u32,
    chord: u64,
    down: u64,
}

impl<G: Simulation> Hands<G> {
    pub(crate) fn new(game: &G, players: usize, rng: &mut Rng) -> Self {
        let hand = |player| Hand {
            bot: game.bot(player, rng.next_u64()),
            style: Style::Idle,
            style_ticks: 0,
            pace: 1,
            wait: 0,
            chord: 0,
            down: 0,
        };
        let hands: Vec<_> = Player::all(players as u8).map(hand).collect();
        let has_bots = hands.iter().any(|hand| hand.bot.is_some());
        Self {
            styles: draw_styles(has_bots, rng),
            buttons: Buttons::draw::<G::Input>(rng),
            patience: one_of(rng, &[30, 240, u32::MAX]),
            hands,
            echo: match G::mirror().filter(|_| rng.chance(3, 4)) {
                Some(_) => Reflection::Declared,
                None => Reflection::Same,
            },
        }
    }

    /// The next frame. With a `tie`, every player copies the first.
    pub(crate) fn inputs(&mut self, game: &G, tie: Option<Reflection>, rng: &mut Rng) -> Vec<u64> {
        let mut row = Vec::with_capacity(self.hands.len());
        for hand in &mut self.hands {
            if hand.style_ticks == 0 {
                hand.take_up(one_of(rng, &self.styles), &self.buttons, rng);
                hand.style_ticks = 1 + rng.below(self.patience);
            }
            hand.style_ticks -= 1;
            row.push(hand.input(game, &self.buttons, rng));
        }
        let copies = |hand: &Hand<G>| tie.is_some() || hand.style == Style::Echo;
        if self.hands.iter().skip(1).any(copies) {
            let images = tie.unwrap_or(self.echo).images::<G>(row[0], row.len());
            let others = row.iter_mut().zip(&self.hands).zip(images).skip(1);
            others
                .filter(|((_, hand), _)| copies(hand))
                .for_each(|((bits, _), image)| *bits = image);
        }
        row
    }
}

fn draw_styles(has_bots: bool, rng: &mut Rng) -> Vec<Style> {
    use Style::{Bot, Echo, Hold, Idle, Mash, Noise, Taps};
    let lively: &[Style] = match has_bots {
        true => &[Noise, Hold, Mash, Taps, Taps, Bot, Bot, Bot, Bot],
        false => &[Noise, Hold, Mash, Taps, Taps],
    };
    let mut styles: Vec<_> = (0..=rng.below(4)).map(|_| one_of(rng, lively)).collect();
    styles.extend([Idle, Echo].into_iter().filter(|_| rng.chance(1, 3)));
    styles
}

impl<G: Simulation> Hand<G> {
    fn take_up(&mut self, style: Style, buttons: &Buttons, rng: &mut Rng) {
        self.style = style;
        self.pace = match style {
            Style::Hold => one_of(rng, &[4, 20, 90]),
            Style::Mash => one_of(rng, &[1, 2, 5]),
            _ => one_of(rng, &[1, 1, 3, 12]),
        };
        self.chord = buttons.chord(rng);
        (self.wait, self.down) = (0, 0);
    }

    fn input(&mut self, game: &G, buttons: &Buttons, rng: &mut Rng) -> u64 {
        match (self.style, &mut self.bot) {
            (Style::Idle, _) => 0,
            (Style::Noise, _) => rng.next_u64() & buttons.mask,
            (Style::Bot, Some(bot)) => bot.input(game).to_bits(),
            _ => {
                if self.wait == 0 {
                    self.down = self.change(buttons, rng);
                    self.wait = 1 + rng.below(self.pace);
                }
                self.wait -= 1;
                self.down
            }
        }
    }

    fn change(&self, buttons: &Buttons, rng: &mut Rng) -> u64 {
        match self.style {
            Style::Hold if self.down.count_ones() > 2 => self.down & rng.next_u64(),
            Style::Hold => self.down ^ buttons.one(rng),
            Style::Mash => self.down ^ self.chord,
            _ => match rng.below(8) {
                0 | 1 => 0,
                2 => self.down ^ buttons.one(rng),
                _ => buttons.chord(rng),
            },
        }
    }
}

/// The input bits that one run presses.
pub(super) struct Buttons {
    bits: Vec<u64>,
    pub mask: u64,
}

impl Buttons {
    /// Games fill their input from the lowest bit, so the low bits get most of the runs.
    pub(super) fn draw<I: Input>(rng: &mut Rng) -> Self {
        let width = one_of(rng, &[4, 6, 8, 8, 10, 12, 16, 32, 64]).min(I::BYTES as u32 * 8);
        let share = one_of(rng, &[4, 4, 3, 2]);
        let certain = rng.below(width);
        let kept = (0..width).filter(|&bit| rng.chance(share, 4) || bit == certain);
        let bits: Vec<u64> = kept.map(|bit| 1 << bit).collect();
        Self { mask: bits.iter().sum(), bits }
    }

    pub(super) fn one(&self, rng: &mut Rng) -> u64 {
        one_of(rng, &self.bits)
    }

    pub(super) fn chord(&self, rng: &mut Rng) -> u64 {
        (0..one_of(rng, &[1, 1, 1, 1, 1, 2, 2, 3])).fold(0, |chord, _| chord | self.one(rng))
    }
}
