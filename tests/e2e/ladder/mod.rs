//! What a ladder's operator meets: forged wins, honest large games, and files that must not be lost.

mod large;
mod output;
mod ranked;
