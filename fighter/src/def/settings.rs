//! The `[fighter]` table.

use hitstop_core::{Num, definition, keywords};

use super::{Reaction, Velocity};

definition! {
    /// Settings for the whole fight.
    pub struct Settings {
        /// The names of up to 8 buttons, in letters alone.
        list buttons: String,
        /// What opposite directions mean when both are held.
        val opposites: Opposites,
        /// For how many ticks a press can start a move, its own included. Hitstop does not count.
        val buffer: u8 = 5u8,
        /// The most ticks from one step of a motion to the next.
        val motion_window: u8 = 10u8,
        /// For how many ticks a charge must be held.
        val charge: u8 = 40u8,
        /// How many ticks late the second button of a pair may be.
        val pair_window: u8 = 2u8,
        /// For how many ticks a throw can be broken.
        val tech_window: u8 = 8u8,
        /// Count the tick of contact as the first of stun, which makes every advantage one less.
        val stun_includes_contact: bool,
        /// From wall to wall.
        val stage_width: Num = 1200,
        /// The greatest distance between the bodies' centres.
        val max_distance: Num = 700,
        /// The distance between the bodies' centres as a round starts.
        val start_distance: Num = 240,
        /// The speed that sliding and pushback lose each tick.
        val friction: Num = 1,
        /// The ticks of stun that a counter hit adds.
        val counter_stun: u16 = 3u16,
        /// The factor on a counter hit's damage.
        val counter_damage: Num = Num::ratio(6, 5).settle(),
        /// The share of full damage that each earlier hit of a combo takes away.
        val combo_scaling: Num = Num::ratio(1, 10).settle(),
        /// The share of full damage that a hit keeps however long the combo.
        val combo_floor: Num = Num::ratio(3, 10).settle(),
        /// How many more times a launched body can be hit before it lands.
        val juggle_limit: u8 = 3u8,
        /// The velocity of a body that is hit in the air by a move without a `launch`.
        val air_launch: Velocity = Velocity::new().x(3).y(9),
        /// For how many ticks a body stays down.
        val knockdown: u16 = 36u16,
        /// For how many ticks a body cannot be thrown after it gets up.
        val wake_up: u16 = 4u16,
        /// How many rounds win the match.
        val rounds: u8 = 2u8,
        /// The length of a round; 0 is no limit.
        val round_seconds: u16 = 99u16,
        /// The ticks before a round in which nobody can act.
        val intro: u16,
        /// The ticks from the end of a round to the next, or to the result.
        val outro: u16 = 90u16,
        /// What the input reader forgives.
        set leniency: Leniency,
        /// Whether a body can guard in the air.
        val air_guard: bool,
        /// Reactions for every hit in the game.
        list reactions: Reaction,
        /// In a team, the ticks from a fighter's KO until the next one comes in.
        val relief: u16 = 60u16,
        /// How many different characters a pick has in a ranked match. It is outside the rules id.
        val ranked_team: u8 = 1u8,
    }
}

keywords! {
    /// What opposite directions mean when both are held.
    pub enum Opposites {
        /// Neither counts.
        Neutral = "neutral",
        /// The one pressed later counts; neither, if they were pressed together.
        LastWins = "last_wins",
        /// Up beats down; neither left nor right counts.
        UpWins = "up_wins",
    }
}

keywords! {
    /// Something that the input reader forgives.
    pub enum Leniency {
        /// Of two motions that are equally hard, the one that ended later wins: `6236P` is `236P`.
        NewestMotion = "newest_motion",
        /// The first tap of a dash may be a diagonal: `956` is `j.66`, and `356` is `66`.
        DiagonalTaps = "diagonal_taps",
        /// A diagonal between its two neighbours may be left out: `26P` is `236P`.
        SkipDiagonals = "skip_diagonals",
    }
}
