use hitstop_signal::{Member, Seat};
use tokio_tungstenite::tungstenite::Message;

use super::*;

/// Rooms in virtual time.
struct House {
    rooms: Rooms,
    now: Instant,
}

struct Guest {
    badge: Badge,
    outbox: Arc<Outbox>,
    welcome: Welcome,
}

impl House {
    fn new(change: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = Limits::default();
        change(&mut limits);
        Self { rooms: Rooms::new(limits, Some(&"eu-".parse().unwrap())), now: Instant::now() }
    }

    fn join(&mut self, code: &str, join: Join) -> Result<Guest, Cause> {
        let outbox = Arc::default();
        let badge = self.rooms.join(self.now, code.parse().ok(), join, Vec::new(), &outbox);
        let badge = badge.map_err(|refusal| refusal.code)?;
        let [ToMember::Welcome(welcome)] = &heard(&outbox).0[..] else { panic!("no welcome") };
        Ok(Guest { badge, outbox, welcome: welcome.clone() })
    }

    fn seat(&mut self, join: Join) -> Result<u32, Cause> {
        self.join("a", join).map(|guest| guest.welcome.you.seat.0)
    }

    fn leave(&mut self, guest: &Guest) {
        self.rooms.leave(self.now, &guest.badge);
    }

    fn wait(&mut self, seconds: u64) {
        self.now += Duration::from_secs(seconds);
        self.rooms.expire(self.now);
    }

    /// Sends datagrams of 1,000 bytes, and says how many came.
    fn relay(&mut self, from: &Guest, to: &Guest, count: usize) -> usize {
        let relayed = Relayed { member: to.badge.id, datagram: &[0; 1000] };
        (0..count).for_each(|_| self.rooms.relay(self.now, &from.badge, relayed));
        to.outbox.take().messages.iter().filter(|it| it.is_binary()).count()
    }

    fn pair(&mut self, code: &str) -> [Guest; 2] {
        let pair = [(); 2].map(|()| self.join(code, Join::opening()).unwrap());
        pair[0].outbox.take();
        pair
    }
}

fn heard(outbox: &Outbox) -> (Vec<ToMember>, Option<Cause>) {
    let batch = outbox.take();
    let read = |it: &Message| serde_json::from_str(it.to_text().unwrap()).unwrap();
    (batch.messages.iter().map(read).collect(), batch.end.map(|it| it.code))
}

fn keyed(mut join: Join, name: &str) -> Join {
    join.key = Some(format!("{name:-<16}"));
    join
}

#[test]
fn only_a_player_who_means_to_opens_a_room() {
    let mut house = House::new(|_| {});
    let mut eager_spectator = Join::watching();
    eager_spectator.open = true;
    assert_eq!(house.seat(Join::guest()), Err(Cause::NoRoom));
    assert_eq!(house.seat(eager_spectator), Err(Cause::NoRoom));
    assert_eq!(house.rooms.census().rooms, 0);
    assert_eq!(
        [Join::opening(), Join::opening(), Join::guest()].map(|it| house.seat(it)),
        [Ok(0), Ok(1), Ok(2)]
    );
}

#[test]
fn codes_that_are_made_have_the_prefix_and_use_the_whole_alphabet() {
    let mut house = House::new(|_| {});
    let mut letters = std::collections::BTreeSet::new();
    for _ in 0..200 {
        let welcome = house.join("", Join::guest()).unwrap().welcome;
        let random = welcome.room.as_str().strip_prefix("EU-").unwrap();
        assert!(random.len() == 10 && welcome.you.is_host());
        letters.extend(random.chars());
    }
    assert_eq!((letters.len(), house.rooms.census().rooms), (32, 200));
}

#[test]
fn a_room_holds_eight_players_and_its_spectators_apart() {
    let mut house = House::new(|limits| limits.spectators = 3);
    assert_eq!((0..20).filter(|_| house.seat(Join::opening()).is_ok()).count(), 8);
    assert_eq!((0..20).filter(|_| house.seat(Join::watching()).is_ok()).count(), 3);
    assert_eq!(house.seat(Join::guest()), Err(Cause::RoomFull));
}

#[test]
fn a_key_gets_its_seat_back_in_a_full_room_and_its_old_connection_is_dead() {
    let mut house = House::new(|_| {});
    let mut opening = Join::opening();
    opening.players = Some(2);
    let host = house.join("a", opening).unwrap();
    let before = house.join("a", keyed(Join::guest(), "ann")).unwrap();
    assert_eq!(house.seat(keyed(Join::guest(), "bob")), Err(Cause::RoomFull));
    let after = house.join("a", keyed(Join::guest(), "ann")).unwrap();

    let [old, new] = [2, 3].map(|id| Member::new(MemberId(id), Seat(1), false));
    assert_eq!((after.welcome.you, &after.welcome.members[..]), (new, &[host.welcome.you][..]));
    assert_eq!(heard(&before.outbox).1, Some(Cause::Replaced));
    house.rooms.signal(house.now, &before.badge, host.badge.id, "stale".into());
    house.leave(&before);
    let (joined, left) = (|member| ToMember::Joined { member }, |member| ToMember::Left { member });
    assert_eq!(heard(&host.outbox).0, [joined(old), left(old), joined(new)]);
    assert_eq!((house.relay(&before, &host, 1), house.relay(&after, &host, 1)), (0, 1));
}

#[test]
fn the_hosts_seat_is_kept_for_as_long_as_a_player_waits() {
    let mut house = House::new(|_| {});
    let mut opening = keyed(Join::opening(), "host");
    opening.players = Some(2);
    let host = house.join("a", opening).unwrap();
    house.leave(&host);
    assert_eq!(house.seat(keyed(Join::guest(), "ann")), Ok(1));
    assert_eq!(house.seat(Join::guest()), Err(Cause::RoomFull));
    assert_eq!(house.seat(Join::opening()), Err(Cause::RoomFull));
    let ann = house.join("a", keyed(Join::opening(), "ann")).unwrap();
    assert_eq!(ann.welcome.you.seat, Seat(1));
    assert_eq!(house.seat(keyed(Join::watching(), "host")), Ok(2));
    let host = house.join("a", keyed(Join::guest(), "host")).unwrap();
    assert!(host.welcome.you.is_host());

    [host, ann].iter().for_each(|player| house.leave(player));
    assert_eq!(house.seat(Join::opening()), Ok(0));
    assert_eq!(house.seat(keyed(Join::guest(), "host")), Ok(3));
}

#[test]
fn a_seat_that_is_asked_for_is_given_if_it_is_nobodys() {
    let mut house = House::new(|_| {});
    let [host, away] =
        [Join::opening(), keyed(Join::guest(), "away")].map(|it| house.join("a", it));
    [host, away].iter().flatten().for_each(|player| house.leave(player));
    let seats = [5, 5, 0, 1, u32::MAX, 2].map(|seat| {
        let mut join = Join::guest();
        join.seat = Some(Seat(seat));
        house.seat(join).unwrap()
    });
    assert_eq!(seats, [5, 6, 7, 8, 9, 2]);
}

#[test]
fn datagrams_for_nobody_count_against_their_sender() {
    let mut house = House::new(|limits| limits.member_relay_rate = 10_000);
    let [a, b] = house.pair("a");
    assert_eq!((house.relay(&a, &a, 6), house.relay(&a, &b, 10)), (0, 4));
}

#[test]
fn passers_by_do_not_make_a_room_forget_its_players() {
    let mut house = House::new(|_| {});
    let host = house.join("a", keyed(Join::opening(), "host")).unwrap();
    house.seat(keyed(Join::guest(), "ann")).unwrap();
    house.leave(&host);
    for number in 0..200 {
        let passer = house.join("a", keyed(Join::watching(), &number.to_string())).unwrap();
        house.leave(&passer);
    }
    assert_eq!(["host", "ann"].map(|it| house.seat(keyed(Join::guest(), it))), [Ok(0), Ok(1)]);
}

#[test]
fn empty_rooms_expire_soon_and_idle_ones_late() {
    let mut house = House::new(|_| {});
    let ([idle, _], [busy, other]) = (house.pair("idle"), house.pair("busy"));
    let gone = house.join("a", Join::opening()).unwrap();
    house.leave(&gone);
    house.wait(599);
    assert_eq!(house.rooms.census().rooms, 3);
    house.wait(1);
    assert_eq!(house.seat(Join::guest()), Err(Cause::NoRoom));
    house.relay(&busy, &other, 1);
    house.wait(4 * 3600 - 600);
    assert_eq!([&idle, &busy].map(|it| heard(&it.outbox).1), [Some(Cause::Expired), None]);

    // A later room has the same code and the same ids, and is not theirs.
    let [_, later] = house.pair("idle");
    assert_eq!(house.relay(&idle, &later, 1), 0);
    house.leave(&idle);
    assert_eq!(house.rooms.census().members, 4);
}

#[test]
fn a_full_server_gives_up_an_empty_room_but_no_other() {
    let mut house = House::new(|limits| limits.rooms = 2);
    let [a, _] = ["a", "b"].map(|code| house.join(code, Join::opening()).unwrap());
    assert_eq!(house.join("c", Join::opening()).err(), Some(Cause::ServerFull));
    house.leave(&a);
    assert!(house.join("c", Join::opening()).is_ok() && house.join("b", Join::guest()).is_ok());
    assert_eq!(house.seat(Join::guest()), Err(Cause::NoRoom));
}

#[test]
fn each_limit_of_the_relay_drops_datagrams_and_says_so_once() {
    let mut house = House::new(|limits| {
        limits.member_relay_rate = 10_000;
        limits.server_relay_rate = 15_000;
        limits.room_relay_bytes = 12_000;
    });
    let ([a, b], [c, d]) = (house.pair("a"), house.pair("c"));
    let complaint = |guest: &Guest| match heard(&guest.outbox) {
        (messages, None) => match &messages[..] {
            [ToMember::Refused(it)] if it.code == Cause::RelayLimit && !it.closing => {
                it.to_string()
            }
            other => panic!("{other:?}"),
        },
        (_, Some(end)) => panic!("{end:?}"),
    };
    assert_eq!(house.relay(&a, &b, 50), 10);
    assert!(complaint(&a).ends_with("10000 bytes a second for one player"));
    assert_eq!(house.relay(&c, &d, 50), 5);
    assert!(complaint(&c).ends_with("15000 bytes a second for all its rooms together"));
    house.wait(10);
    assert_eq!(house.relay(&b, &a, 50), 2);
    assert!(complaint(&b).ends_with("12000 bytes in all for one room"));
    assert_eq!(house.rooms.census().relayed_bytes, 17_000);
}

#[test]
fn nothing_passes_between_rooms_or_back_to_its_sender() {
    let mut house = House::new(|_| {});
    let ([a, b], [_, d]) = (house.pair("a"), house.pair("c"));
    let passes = [&a, &b, &d].map(|to| house.rooms.pass(house.now, &a.badge, &to.badge, 10));
    assert_eq!(passes, [false, true, false]);
    assert_eq!((house.relay(&a, &d, 1), house.relay(&a, &a, 1)), (0, 0));
}
