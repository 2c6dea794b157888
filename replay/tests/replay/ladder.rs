//! What a ladder ranks, and all that it must not.

use std::sync::LazyLock;

use hitstop_core::Behaviour;
use hitstop_replay::raw::{self, Block};
use hitstop_replay::{Ladder, Reason, Ruling, Upload, Verdict, VerifyOptions};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::format::{CONTENT, KEYS, SEAL, SIGNATURES, varint};
use crate::game::{Match, Race, content};
use crate::signed::{Duel, identity, reseal, signed_frames};

fn ladder() -> Ladder<Race> {
    Ladder::new(Duel::won().game.content).unwrap()
}

fn judge(file: &[u8]) -> Upload {
    ladder().judge("upload", file).unwrap()
}

fn reasons(upload: &Upload) -> Vec<Reason> {
    upload.refusals().iter().map(|refusal| refusal.reason).collect()
}

fn changed(change: impl FnOnce(&mut Duel)) -> Duel {
    let mut duel = Duel::won();
    change(&mut duel);
    duel
}

/// The same terms, but player 2 wins.
fn reversed() -> Duel {
    changed(|duel| duel.game.inputs.fill([0, 1]))
}

#[test]
fn a_match_is_ranked_once_both_have_signed_its_decision() {
    let duel = Duel::won();
    for file in duel.files() {
        assert_eq!(judge(&file).result().unwrap().to_string(), "player 1 wins (goal)");
    }
    for (frames, expected) in
        [(199, &[Reason::Undecided][..]), (204, &[Reason::Unsigned]), (205, &[]), (289, &[])]
    {
        assert_eq!(reasons(&judge(&duel.abandoned(frames)[0])), expected, "{frames}");
    }
    let refusal = judge(&duel.abandoned(204)[0]).refusals()[0].to_string();
    assert_eq!(refusal, "player 2 signed 180 frames, and the decision takes 200");
}

#[test]
fn each_condition_that_fails_is_named() {
    let file = |duel: Duel| duel.files()[0].clone();
    let old = |duel: &mut Duel| {
        duel.game.content = duel.game.content.clone().with_behaviour(Behaviour::FIRST);
    };
    let declared = Duel::won().game;
    let declared =
        declared.record_with(declared.recording().with_declared_start(true), |_, _, _| {});
    let option = file(changed(|it| _ = it.game.setup.options.insert("wind".into(), "9".into())));
    let pick = file(changed(|duel| duel.game.setup.picks = vec!["HARE".into(), "Rocket".into()]));
    for (file, expected) in [
        (Duel::won().game.record(), &[Reason::Unsigned][..]),
        (file(changed(|duel| duel.identities = [1, 1])), &[Reason::Unsigned]),
        (declared, &[Reason::Unsigned, Reason::DeclaredStart]),
        (Duel::won().abandoned(250)[1].clone(), &[Reason::Invalid]),
        (file(Duel::of(Match::won())), &[Reason::Invalid]),
        (file(changed(old)), &[Reason::Behaviour]),
        (file(changed(|duel| duel.game.setup.endless = true)), &[Reason::Undecided]),
        (option.clone(), &[Reason::Option]),
        (pick.clone(), &[Reason::Pick]),
    ] {
        assert_eq!(reasons(&judge(&file)), expected);
    }
    let ranks =
        |ladder: Ladder<Race>, file: &[u8]| ladder.judge("", file).unwrap().result().is_some();
    assert!(ranks(ladder().with_pick("rocket"), &pick));
    assert!(ranks(ladder().with_option("wind", None), &option));
    assert!(ranks(ladder().with_option("wind", Some("9")), &option));
    assert!(!ranks(ladder().with_option("wind", Some("1")).with_option("rain", None), &option));
}

#[test]
fn a_tools_own_block_does_not_break_the_seal() {
    let blocks = raw::split(&Duel::won().files()[0]).unwrap();
    for at in 1..blocks.len() {
        let mut blocks = blocks.clone();
        blocks.insert(at, Block { kind: 192, payload: b"commentary".into() });
        assert_eq!(reasons(&judge(&raw::join(&blocks))), [], "{at}");
    }
}

#[test]
fn a_signature_cannot_be_moved_to_another_match_slot_or_frame() {
    let honest = raw::split(&Duel::won().files()[0]).unwrap();
    let last = honest.iter().rposition(|block| block.kind == SIGNATURES).unwrap();
    let signatures = |blocks: &[Block]| blocks[last].payload[3..].to_vec();
    let own = signatures(&honest);
    let rematch = signatures(&raw::split(&changed(|duel| duel.nonce = 2).files()[0]).unwrap());
    let earlier = honest[..last].iter().rfind(|block| block.kind == SIGNATURES).unwrap();
    for (both, signed) in [
        (own.clone(), [290, 290]),
        ([&own[..64], &rematch[64..]].concat(), [290, 0]),
        ([&own[64..], &own[..64]].concat(), [0, 0]),
        ([&own[..64], &earlier.payload[3 + 64..]].concat(), [290, 0]),
    ] {
        let mut blocks = honest.clone();
        blocks[last].payload = [varint(290), varint(0b11), both].concat();
        let upload = judge(&reseal(blocks, 0, &identity(1)));
        assert_eq!(signed_frames(upload.report()), signed);
        assert_eq!(upload.result().is_some(), signed == [290, 290]);
    }
}

#[test]
fn uploads_of_one_match_get_one_ruling() {
    let rule = |files: &[&[u8]]| {
        let uploads = files.iter().zip(1..).map(|(file, n)| ladder().judge(n.to_string(), *file));
        let summary = |ruling: &Ruling| {
            let disagreeing: Vec<_> = ruling.disagreeing().map(Upload::file).collect();
            let result = ruling.result().map(|result| result.winners().next().unwrap().number());
            format!(
                "{} of {}: {result:?} {disagreeing:?}",
                ruling.best().file(),
                ruling.uploads().len()
            )
        };
        Ruling::all(uploads.map(Result::unwrap)).iter().map(summary).collect::<Vec<_>>()
    };
    let [first, second] = Duel::won().files();
    let [rematch, _] = changed(|duel| duel.nonce = 2).files();
    assert_eq!(rule(&[&first, &rematch, &second]), ["1 of 2: Some(1) []", "2 of 1: Some(1) []"]);

    let [stayer, quitter] = Duel::won().abandoned(230);
    assert_eq!(rule(&[&quitter, &stayer]), ["2 of 2: Some(1) []"]);
    // The loser has only one key, so the other version is not signed by both.
    let [_, wishful] = Duel { lag: 1000, ..reversed() }.abandoned(290);
    assert_eq!(rule(&[&wishful, &first]), [r#"2 of 2: Some(1) ["1"]"#]);
    assert_eq!(rule(&[&first, &reversed().files()[1]]), [r#"1 of 2: None ["2"]"#]);
    assert_eq!(rule(&[b"junk", b"junk"]), ["1 of 1: None []", "2 of 1: None []"]);
}

#[test]
fn signatures_of_one_decision_add_up_across_uploads() {
    let is_ranked =
        |files: [&Vec<u8>; 2]| Ruling::all(files.map(|it| judge(it)))[0].result().is_some();
    let unheard = |mut duel: Duel| {
        duel.game.inputs.resize(300, [0, 0]);
        Duel { lag: 1000, ..duel }.abandoned(300)
    };
    let ([stayer, quitter], [_, wishful]) = (unheard(Duel::won()), unheard(reversed()));
    assert!(is_ranked([&stayer, &quitter]));
    assert!(!is_ranked([&stayer, &stayer]) && !is_ranked([&stayer, &wishful]));
}

#[test]
fn pinned_content_is_played_and_the_uploads_is_never_opened() {
    let pinned = VerifyOptions::<Race>::new().with_content(Match::won().content).unwrap();
    let mut blocks = raw::split(&Match::won().record()).unwrap();
    blocks[1] = Block { kind: CONTENT, payload: vec![0xff; 9] };
    assert!(pinned.verify(&raw::join(&blocks)[..]).unwrap().is_valid());
    assert!(VerifyOptions::<Race>::new().with_content(content("")).is_err());

    let slow = Match { content: content("goal = 9\nwork = 100000"), ..Match::endless(1000) };
    assert_eq!(pinned.verify(&slow.record()[..]).unwrap().verdict, Verdict::OtherRules);
    let pinned = VerifyOptions::<Race>::new().with_content(slow.content.clone()).unwrap();
    assert!(pinned.verify(&slow.record()[..]).unwrap().is_valid());
}

/// The honest file's blocks, and those of other matches that both players have signed: each
/// differs in one of the things that a forger would change.
static FILES: LazyLock<Vec<Vec<Block>>> = LazyLock::new(|| {
    let duels = [
        Duel::won(),
        changed(|duel| duel.nonce = 2),
        changed(|duel| duel.identities = [2, 1]),
        changed(|duel| duel.names = ["Bo", "Ada"]),
        changed(|duel| _ = duel.game.setup.labels.insert("ticket".into(), "t-18".into())),
        changed(|duel| duel.game.setup.picks = vec!["hare".into()]),
        changed(|duel| duel.game.setup.seed = 4),
        // An input bit that does nothing, and so leaves every hash as it was.
        changed(|duel| duel.game.inputs[70][1] = 4),
        reversed(),
    ];
    duels.iter().map(|duel| raw::split(&duel.files()[0]).unwrap()).collect()
});

type Edit = (u8, Index, Index, Index, u8);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..7u8, any::<Index>(), any::<Index>(), any::<Index>(), 1..=255u8), 1..4)
}

/// The honest blocks after the edits. They never take over all of another match, which would be
/// no forgery.
fn forge(edits: Vec<Edit>) -> Vec<Block> {
    let mut blocks = FILES[0].clone();
    let donor = &FILES[1..][edits[0].3.index(FILES.len() - 1)];
    let mut has_signatures = false;
    for (edit, block, place, _, bits) in edits {
        let (which, other) = (block.index(blocks.len()), place.index(blocks.len()));
        match edit {
            0 => *place.get_mut(&mut blocks[which].payload) ^= bits,
            1 => drop(blocks.remove(which)),
            2 => blocks.swap(which, other),
            3 => blocks.insert(other, blocks[which].clone()),
            4 if donor[which.min(donor.len() - 1)].kind < SIGNATURES => {
                blocks[which] = donor[which.min(donor.len() - 1)].clone();
            }
            // Either the other match under these signatures, or its signatures under this one.
            _ => {
                has_signatures ^= edit == 5;
                let is_signature = |block: &Block| [KEYS, SIGNATURES, SEAL].contains(&block.kind);
                let pairs = FILES[0].iter().zip(donor);
                let pick = |(own, theirs): (&Block, &Block)| {
                    if is_signature(own) == has_signatures { theirs.clone() } else { own.clone() }
                };
                blocks = pairs.map(pick).collect();
            }
        }
    }
    blocks
}

/// What a ladder would act on.
fn claim(upload: &Upload) -> impl PartialEq + std::fmt::Debug + use<> {
    let report = upload.report();
    (upload.result().cloned(), report.header.clone(), report.match_id, report.decided_frame)
}

proptest! {
    #![proptest_config(crate::cases(600))]

    #[test]
    fn no_forgery_can_be_ranked(edits in edits()) {
        let blocks = forge(edits);
        prop_assume!(!FILES.contains(&blocks));
        prop_assert_eq!(judge(&raw::join(&blocks)).result().cloned(), None);
    }

    /// A player can seal any file, and so drop what is not needed, but can change nothing that the
    /// other has signed.
    #[test]
    fn a_player_who_seals_a_forgery_changes_nothing_that_counts(edits in edits()) {
        let upload = judge(&reseal(forge(edits), 1, &identity(2)));
        if upload.result().is_some() {
            let honest = |blocks: &Vec<Block>| judge(&raw::join(blocks));
            let same = FILES.iter().map(honest).find(|it| claim(it) == claim(&upload));
            prop_assert!(same.is_some(), "{upload:?}");
        }
    }
}
