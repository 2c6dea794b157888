//! Boxes and velocities.

use hitstop_core::{Num, definition};

use super::written::{Written, written};

definition! {
    /// A box, by its rear lower corner.
    pub struct Area {
        /// The rear edge.
        val x: Num,
        /// The lower edge.
        val y: Num,
        /// The width.
        val width: Num,
        /// The height.
        val height: Num,
    }
}

definition! {
    /// A box on some of a move's frames.
    pub struct TimedArea {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// The rear edge.
        val x: Num,
        /// The lower edge.
        val y: Num,
        /// The width.
        val width: Num,
        /// The height.
        val height: Num,
    }
}

definition! {
    /// A tick's travel.
    pub struct Velocity with written: Written {
        /// Forward.
        val x: Num,
        /// Upward.
        val y: Num,
    }
}

definition! {
    /// A velocity that a move sets on each of some frames. A part that is left out is left alone.
    pub struct TimedVelocity {
        /// The first and the last frame; by default the whole move.
        opt frames: [u16; 2],
        /// Forward.
        opt x: Num,
        /// Upward.
        opt y: Num,
    }
}

written!(Velocity { x, y });
