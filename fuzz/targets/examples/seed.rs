//! Writes each target's first inputs into `corpus/`, in the present formats.

use std::fs;
use std::path::Path;

use hitstop::content::arena::Arena;
use hitstop::fighter::Fighter;
use hitstop::fuzz::random_content;
use hitstop::replay::{Ending, Recording, raw};
use hitstop::{Content, Digest, Rng, Setup, Simulation, SimulationExt};
use hitstop_fuzz_targets::{STAGE, inputs, is_fighter, state_games, write_blocks};

const FORMULAS: &[&str] = &[
    "-1.5 * curve(Ramp) + curve(Ramp, target.Power) / 250ms",
    "(snapshot(source.Power) + 10) * 0.8 - base(target.MaxHealth) + bonus(source.Power)",
    "if(has(target, State.A) and not has_exact(source, State.A) or level >= 2, 2s, -3)",
    "clamp(abs(floor(1.5)), min(ceil(2), 3), max(round(4), sqrt(5), pow(6, ln(7))))",
    "caller(Data.Power, 3) + context(Data.Power) + cell(light, Power) + random() + stacks",
    "stacks(target, hit) != remaining(source, hit) == active(target, act)",
    "x + magnitude + cancelled + self.Health + instigator.Health + hit.x + normal.y",
];

const TABLES: &[&str] = &[
    "1Name,1,2,4\nSheet,10,,12.5\nOther,-1,1e2,3\n",
    "1\u{feff}---;1;2\r\n\"Sheet\";\"1,5\";2\r\n",
    "2Name,Data.Power,Time\nlight,3,250ms\n\"heavy\",50%,true\n",
    "2Name\tData.Power\nlight\t1,000\n",
];

fn main() {
    for (choice, content) in (0..).zip(state_games()) {
        match is_fighter(&content) {
            true => states::<Fighter>(choice, &content),
            false => states::<Arena>(choice, &content),
        }
    }
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");
    let cases = hitstop::content::read(cases).unwrap();
    cases.files().for_each(|(_, text)| write("content", text));
    for content in (0..40).map(random_content) {
        content
            .files()
            .filter(|(name, _)| name.ends_with(".toml"))
            .for_each(|(_, text)| write("content", text));
    }
    for (formula, place) in FORMULAS.iter().flat_map(|one| (0..8).map(move |place| (one, place))) {
        write("formula", [&[place], formula.as_bytes()].concat());
    }
    TABLES.iter().for_each(|table| write("csv", table));
    let utf16 = "\u{feff}Name,1\nSheet,2\n".encode_utf16().flat_map(u16::to_le_bytes);
    write("csv", [1].into_iter().chain(utf16).collect::<Vec<_>>());
    for (frames, ending) in [(0, Ending::Stopped), (5, Ending::Desync), (70, Ending::Stopped)] {
        replay(frames, ending);
    }
    for cast in 0..3 {
        // An outage, a restart and a damaged datagram, with time to recover from each.
        write("packets", [8, 2, cast, 0x78, 0xa1, 0xfc, 0x07, 0xfc, 0x06, 30, 0xff, 0xfc, 0xfc]);
    }
}

fn states<G: Simulation>(choice: u8, content: &Content) {
    let rules = G::load(content).unwrap();
    let (mut game, mut rng) = (G::new(&rules, &Setup::new(1)).unwrap(), Rng::new(1));
    for frame in 0..1200 {
        if frame % 40 == 0 {
            write("state", [vec![choice], game.state_bytes()].concat());
        }
        game.step(&inputs::<G>(&rules, &mut rng));
    }
}

fn replay(frames: u32, ending: Ending) {
    let text = format!(
        "{STAGE}[effect.hit]\nduration = 9\n[ability.act]\ninput = 0\nscript = [{{ apply = 'hit' }}]"
    );
    let content = Content::new().with_file("game.toml", text);
    let (rules, setup) = (<Arena>::load(&content).unwrap(), Setup::new(1));
    let (mut game, mut rng) = (<Arena>::new(&rules, &setup).unwrap(), Rng::new(1));
    // A declared start is the one state of a file that is decoded and played on.
    let short = frames == 5;
    let recording = Recording::new(&content, &setup).with_declared_start(short);
    let mut recorder = recording.with_every_state(short).start(Vec::new(), &rules, &game);
    for _ in 0..frames {
        let inputs = inputs::<Arena>(&rules, &mut rng);
        game.step(&inputs);
        recorder.record(&inputs, &game);
    }
    let file = recorder.finish(ending).unwrap();
    write("replay", write_blocks(&raw::split(&file).unwrap()));
    write("replay", file);
}

fn write(target: &str, bytes: impl AsRef<[u8]>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("seed-{:.8}", Digest::of(bytes.as_ref()))), bytes).unwrap();
}
