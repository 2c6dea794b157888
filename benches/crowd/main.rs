//! A crowd of actors under rollback, in a session and alone, beside hand-written loops on GGRS. `docs/performance.md` has
//! the workload and the figures.

#[path = "../common/mod.rs"]
mod common;
mod suite;

fn main() {
    suite::run(&[]);
}
