//! What a renderer needs.

use hitstop_core::Simulation;
use hitstop_facade::Options;
use hitstop_facade::records::{Body, BodyKind, NameKind, Point};
use hitstop_fighter::Fighter;
use hitstop_fighter::input::{LEFT, RIGHT};

use crate::{TICK, fighter, lossy, pair};

#[test]
fn a_fast_display_sees_a_walk_at_an_even_speed() {
    let mut bout = fighter().offline(&Options::default()).unwrap();
    bout.set_input(0, RIGHT.into()).unwrap();
    let drawn: Vec<_> = (0..65 * 3)
        .map(|picture| {
            let frame = bout.update(TICK * picture / 3).unwrap();
            let Body { previous, position, .. } = frame.bodies[0];
            previous.x + (position.x - previous.x) * frame.status.tick_fraction
        })
        .collect();
    let strides: Vec<_> = drawn[50 * 3..].windows(2).map(|two| two[1] - two[0]).collect();
    assert!(strides.iter().all(|&it| it > 0.1 && (it - strides[0]).abs() < 1e-4), "{strides:?}");
}

#[test]
fn a_correction_is_how_far_the_last_picture_was_wrong() {
    let (mut room, mut last, mut corrections) = (pair(&lossy(400)), None::<(u32, Point)>, 0);
    for tick in 0..300 {
        room.machines[1].set_input(1, [LEFT, RIGHT][tick / 20 % 2].into()).unwrap();
        room.run_until(|_| true);
        let frame = room.machines[0].frame();
        let Some(&Body { previous, position, correction, .. }) = frame.bodies.get(1) else {
            continue;
        };
        if let Some((frames, drawn)) = last.replace((frame.status.frames, position))
            && frames + 1 == frame.status.frames
        {
            assert_eq!((previous.x - drawn.x, previous.y - drawn.y), (correction.x, correction.y));
            corrections += u32::from(correction != Point::default());
        }
    }
    let rollbacks = room.machines[0].frame().status.rollbacks;
    assert!((3..=rollbacks).contains(&corrections), "{corrections} of {rollbacks}");
}

#[test]
fn a_projectile_keeps_its_id_and_the_next_has_another() {
    let game = fighter();
    let distance = vec![("distance".into(), "600".into())];
    let options =
        Options { picks: vec!["ember".into()], game_options: distance, ..Options::default() };
    let mut bout = game.stepped(&options).unwrap();
    let kit = Fighter::load(&Fighter::default_content()).unwrap();
    let mut sightings = Vec::new();
    for input in kit.inputs("5*60 236L 5*150 236L 5*30").unwrap() {
        bout.save(0).unwrap();
        bout.resimulate(&[0, 0]).unwrap();
        bout.restore(0).unwrap();
        let frame = bout.step(&[input.into(), 0]).unwrap();
        assert!(frame.shapes.iter().all(|shape| frame.bodies.iter().any(|it| it.id == shape.body)));
        sightings
            .extend(frame.bodies.iter().filter(|body| body.kind == BodyKind::Projectile).copied());
    }
    let flights: Vec<_> = sightings.chunk_by(|one: &Body, next| one.id == next.id).collect();
    assert_eq!(flights.len(), 2);
    assert_eq!(game.names(NameKind::Ability)[flights[0][0].ability as usize], "ember.fireball");
    assert_eq!(flights[0][0].previous, flights[0][0].position);
    assert!(
        flights[0].len() > 10
            && flights[0].windows(2).all(|two| two[1].previous == two[0].position)
    );
}

#[test]
fn a_state_s_name_and_frame_roll_back() {
    let game = fighter();
    let mut bout = game.stepped(&Options::default()).unwrap();
    (0..50).for_each(|_| bout.resimulate(&[0, 0]).unwrap());
    let began = bout.step(&[RIGHT.into(), 0]).unwrap().bodies[0];
    bout.save(0).unwrap();
    (0..3).for_each(|_| bout.resimulate(&[0, 0]).unwrap());
    bout.restore(0).unwrap();
    let walker = bout.step(&[RIGHT.into(), 0]).unwrap().bodies[0];
    assert_eq!(walker.state, game.find(NameKind::State, "walking_forward").unwrap());
    assert_eq!(walker.state_frame, began.state_frame + 1);
}
