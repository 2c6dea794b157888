//! Makes the manual's Rust examples doctests. The tutorial's is built by `.ci/checks/install`.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme "../README.md"
    arena "../docs/arena.md"
    fighter "../docs/fighter.md"
    fuzzing "../docs/fuzzing.md"
    ladder "../docs/ladder.md"
    netplay "../docs/netplay.md"
    replays "../docs/replays.md"
    rust "../docs/rust.md"
    tutorial "../docs/tutorial.md"
}

#[cfg(feature = "online")]
pages! {
    online "../docs/online.md"
}
