//! What a renderer needs.

use hitstop_core::Simulation;
use hitstop_facade::Options;
use hitstop_facade::records::{Body, BodyKind, NameKind, Point};
use hitstop_fighter::Fighter;
use hitstop_fighter::input::RIGHT;

use crate::{TICK, fighter, lossy, pair, play};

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
    let mut machines = pair(&lossy(400));
    let (mut last, mut corrections) = (None::<(u32, Point)>, 0);
    play(&mut machines, |machines| {
        let frame = machines[0].frame();
        let Some(&Body { previous, position, correction, .. }) = frame.bodies.get(1) else {
            return;
        };
        match last.replace((frame.status.frames, position)) {
            Some((frames, drawn)) if frames + 1 == frame.status.frames => {
                assert_eq!(
                    (previous.x - drawn.x, previous.y - drawn.y),
                    (correction.x, correction.y)
                );
                corrections += u32::from(correction != Point::default());
            }
            _ => {}
        }
    });
    assert!((5..=machines[0].frame().status.rollbacks).contains(&corrections), "{corrections}");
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
