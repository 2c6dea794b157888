//! What the benchmarks share: their flags, and a stopwatch that gives every cell the same machine.

use std::process::exit;
use std::time::Instant;

/// A turn's first batch has to take the caches back from the cell before.
const BATCHES_A_TURN: u32 = 3;

const USAGE: &str = "\
Flags, after `--`:
  FILTER      only the cells whose name ends with this, such as `hitstop/64` or `/1024`
  --rounds N  how many turns each cell gets (default 20)
  --json      one JSON object a line

Example: cargo bench --bench crowd -- --json";

/// The command line.
pub(crate) struct Options {
    pub(crate) json: bool,
    pub(crate) rounds: u32,
    filters: Vec<String>,
}

impl Options {
    pub(crate) fn from_args() -> Self {
        let mut options = Self { json: false, rounds: 20, filters: Vec::new() };
        let mut args = std::env::args().skip(1);
        while let Some(arg) = args.next() {
            match arg.as_str() {
                // Cargo passes this to every benchmark.
                "--bench" => {}
                "--json" => options.json = true,
                "--rounds" => match args.next().and_then(|count| count.parse().ok()) {
                    Some(rounds @ 1..) => options.rounds = rounds,
                    _ => refuse("--rounds takes a count of at least 1"),
                },
                "--help" | "-h" => {
                    println!("{USAGE}");
                    exit(0);
                }
                flag if flag.starts_with('-') => refuse(&format!("there is no flag {flag:?}")),
                _ => options.filters.push(arg),
            }
        }
        options
    }

    pub(crate) fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.ends_with(filter))
    }
}

fn refuse(cause: &str) -> ! {
    eprintln!("error: {cause}\n\n{USAGE}");
    exit(2)
}

/// Something to time.
pub(crate) trait Timed {
    /// Runs one batch, and says how many operations that was.
    fn batch(&mut self) -> u32;
}

/// The microseconds that an operation took in each cell's best batch.
///
/// The cells take turns, so that a slow spell of the machine falls on all of them.
pub(crate) fn best_times(cells: &mut [impl Timed], rounds: u32) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; cells.len()];
    for _ in 0..rounds {
        for (cell, best) in cells.iter_mut().zip(&mut best) {
            *best = (0..BATCHES_A_TURN).map(|_| time(cell)).fold(*best, f64::min);
        }
    }
    best
}

fn time(cell: &mut impl Timed) -> f64 {
    let start = Instant::now();
    let operations = cell.batch();
    start.elapsed().as_secs_f64() * 1e6 / f64::from(operations)
}

/// Which side of a figure a ratio should be on.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// A ratio beside this target, and whether it meets it.
    pub(crate) fn judge(self, ratio: f64) -> String {
        let (met, sign, figure) = match self {
            Self::AtLeast(least) => (ratio >= least, ">=", least),
            Self::AtMost(most) => (ratio <= most, "<=", most),
        };
        format!("{ratio:.2} ({sign} {figure}{})", if met { "" } else { " MISSED" })
    }
}
