//! Hellos, by which two machines swap credentials and so get a link.
//!
//! A caller repeats its hello until the link is heard. Whoever is called keeps nothing until a hello
//! echoes the nonce that it gave to that address, and never answers with more bytes than it got.

use std::time::Duration;

use hitstop_replay::PublicKey;
use serde::{Deserialize, Serialize};

use super::{Credential, LinkId, Mesh};
use crate::wire::{Channel, Datagram, TAG_BYTES};
use crate::{Address, Mismatch};

/// Raise it with any change to the card or to a later message.
const PROTOCOL: u32 = 2;
const CALL_INTERVAL: Duration = Duration::from_millis(50);
/// For a machine that is probably not there.
const RECALL_INTERVAL: Duration = Duration::from_millis(250);
/// A card is padded to this, and by a nonce more if there is no echo, so all hellos are one size.
const CARD_BYTES: usize = 136;
const BYTES_BESIDE_CARD: usize = 5 + 2 * size_of::<Nonce>() + TAG_BYTES;

type Nonce = [u8; 16];

/// This layout never changes, so that any two versions can tell each other apart.
#[derive(Serialize, Deserialize)]
struct Hello<'a> {
    protocol: u32,
    nonce: Nonce,
    echo: Option<Nonce>,
    /// Whether the sender has seen its own nonce echoed.
    answered: bool,
    card: &'a [u8],
}

/// Why a machine says hello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// It wants to play. If two such call each other, the one with the lower slot is the host.
    Caller {
        first_slot: u8,
        may_rejoin: bool,
    },
    /// It is in a match, and calls the address of a machine that has gone quiet.
    Recaller,
    /// It has been called, and agrees.
    Answerer,
    Refuser(Refusal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Full,
    NotHost,
    Stranger,
    NoRejoining,
}

/// What to do with a hello from a session that has no link yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    Link,
    Refuse(Refusal),
    Ignore,
}

/// What came of a hello.
pub(crate) enum Knock {
    /// There is a new link, which has not been heard yet.
    Linked(LinkId),
    /// The machine that this one calls will not or cannot play it.
    Refused(Mismatch),
}

/// The addresses that this machine calls.
#[derive(Default)]
pub(crate) struct Door {
    calls: Vec<Call>,
}

pub(crate) struct Call {
    pub(crate) address: Address,
    role: Role,
    echo: Option<Nonce>,
    is_answered: bool,
    next_hello: Duration,
    pub(crate) heard_at: Option<Duration>,
    /// How many datagrams from that address had a bad tag.
    bad_tags: u64,
    /// Where a caller's hello came from, other than that address.
    other_caller: Option<Address>,
}

impl Door {
    /// Calls these addresses from now on, and no others.
    pub(crate) fn call(&mut self, addresses: impl Iterator<Item = Address> + Clone, role: Role) {
        self.calls
            .retain(|call| call.role == role && addresses.clone().any(|it| it == call.address));
        for address in addresses {
            if self.calls.iter().all(|call| call.address != address) {
                self.calls.push(Call::new(address, role));
            }
        }
    }

    pub(crate) fn hang_up(&mut self) {
        self.calls.clear();
    }

    pub(crate) fn first_call(&self) -> Option<&Call> {
        self.calls.first()
    }

    pub(crate) fn send_due(&mut self, mesh: &mut Mesh) {
        let now = mesh.now;
        self.calls
            .iter_mut()
            .filter(|call| now >= call.next_hello)
            .for_each(|call| call.send(mesh));
    }

    /// Takes a datagram of the handshake channel. `admit` judges a key and a role.
    pub(crate) fn hear(
        &mut self,
        datagram: &Datagram<'_>,
        mesh: &mut Mesh,
        admit: impl FnOnce(&Mesh, PublicKey, Role) -> Admission,
    ) -> Option<Knock> {
        let from = datagram.from;
        let Some(hello) = datagram.open::<Hello<'_>>(&mesh.keys.shared) else {
            let called = self.calls.iter_mut().filter(|call| call.address == from);
            called.for_each(|call| call.bad_tags += 1);
            mesh.reject(from);
            return None;
        };
        // An answer may come from another address, as from a socket that listens on several.
        let echoed = self.calls.iter().position(|it| hello.echo == Some(nonce(mesh, it.address)));
        if hello.protocol != PROTOCOL {
            return self.hear_other_protocol(datagram, &hello, echoed, mesh);
        }
        let (credential, role): (Credential, Role) = postcard::from_bytes(hello.card).ok()?;
        let caller = self.calls.iter().position(|call| call.role != Role::Recaller);
        let index = match (role, caller) {
            (Role::Refuser(refusal), _) => {
                return caller.filter(|_| echoed == caller).map(|_| Knock::Refused(refusal.into()));
            }
            (Role::Answerer, _) => echoed?,
            (Role::Caller { .. }, Some(index)) => {
                self.calls[index].is_called_back(from, &hello, echoed.is_some()).then_some(index)?
            }
            (Role::Caller { .. } | Role::Recaller, _) => {
                return answer(datagram, &hello, (credential, role), mesh, admit);
            }
        };
        if credential == mesh.keys.credential {
            let cause = "the remote address is this machine's own; give the other machine's";
            return Some(Knock::Refused(Mismatch::Players(cause.into())));
        }
        let is_new = !mesh.knows(&credential);
        if is_new && admit(mesh, credential.key, role) != Admission::Link {
            return None;
        }
        self.calls[index].hear(mesh.now, &hello, echoed.is_some());
        let link = mesh.connect(credential, from)?;
        link.speaks_first = true;
        link.role.get_or_insert(role);
        is_new.then_some(Knock::Linked(link.id))
    }

    fn hear_other_protocol(
        &mut self,
        datagram: &Datagram<'_>,
        hello: &Hello<'_>,
        echoed: Option<usize>,
        mesh: &mut Mesh,
    ) -> Option<Knock> {
        // An empty card is itself such an answer.
        if !hello.card.is_empty() && datagram.bytes.len() >= BYTES_BESIDE_CARD {
            let (nonce, echo) = (nonce(mesh, datagram.from), Some(hello.nonce));
            let answered = hello.echo == Some(nonce);
            let answer = Hello { protocol: PROTOCOL, nonce, echo, answered, card: &[] };
            mesh.port.send(
                mesh.now,
                datagram.from,
                (Channel::Handshake, &mesh.keys.shared),
                &answer,
            );
        }
        echoed.filter(|&index| self.calls[index].role != Role::Recaller)?;
        Some(Knock::Refused(Mismatch::Program(format!(
            "netplay protocol {PROTOCOL} here, but {} there; update the older one",
            hello.protocol
        ))))
    }
}

impl Call {
    fn new(address: Address, role: Role) -> Self {
        Self {
            address,
            role,
            echo: None,
            is_answered: false,
            next_hello: Duration::ZERO,
            heard_at: None,
            bad_tags: 0,
            other_caller: None,
        }
    }

    /// What to check when it has come to nothing.
    pub(crate) fn advice(&self) -> String {
        if self.heard_at.is_some() {
            "it is heard here but does not hear this machine; check firewalls".into()
        } else if self.bad_tags > 0 {
            "its datagrams have bad tags; check the secret".into()
        } else if let Some(caller) = self.other_caller {
            format!("{caller} is calling; if that is the other machine, give that address")
        } else {
            "check both addresses, and that it has started and has the same secret".into()
        }
    }

    /// Whether another caller's hello is from the machine that this one calls, and of this match.
    fn is_called_back(&mut self, from: Address, hello: &Hello<'_>, is_echo: bool) -> bool {
        if from != self.address && !is_echo {
            self.other_caller = Some(from);
            // If it is that machine after all, the echo lets it recognise this one.
            self.echo = self.heard_at.and(self.echo).or(Some(hello.nonce));
            return false;
        }
        is_echo || !hello.answered
    }

    fn hear(&mut self, now: Duration, hello: &Hello<'_>, is_echo: bool) {
        if self.echo.replace(hello.nonce) != Some(hello.nonce) {
            self.next_hello = now;
        }
        self.is_answered |= is_echo;
        self.heard_at = Some(now);
    }

    fn send(&mut self, mesh: &mut Mesh) {
        say_hello(mesh, self.address, self.echo, self.is_answered, self.role);
        let is_hopeful = self.role != Role::Recaller || self.is_answered;
        self.next_hello = mesh.now + if is_hopeful { CALL_INTERVAL } else { RECALL_INTERVAL };
    }
}

impl From<Refusal> for Mismatch {
    fn from(refusal: Refusal) -> Self {
        let cause = match refusal {
            Refusal::Full => "the match is full; ask its host for another place",
            Refusal::NotHost => "that machine is a guest; give the host's address",
            Refusal::Stranger => {
                "the match has begun, and has no place for this identity; to come back, use the \
                 identity that played"
            }
            Refusal::NoRejoining => {
                "the match has begun, and this machine's place was not kept; both machines must \
                 allow rejoining, for long enough"
            }
        };
        Self::Players(cause.into())
    }
}

/// Deals with a hello that this machine did not ask for.
fn answer(
    datagram: &Datagram<'_>,
    hello: &Hello<'_>,
    (credential, role): (Credential, Role),
    mesh: &mut Mesh,
    admit: impl FnOnce(&Mesh, PublicKey, Role) -> Admission,
) -> Option<Knock> {
    let is_short = datagram.bytes.len() <= BYTES_BESIDE_CARD + CARD_BYTES;
    if is_short || mesh.knows(&credential) {
        return None;
    }
    let role = match admit(mesh, credential.key, role) {
        Admission::Ignore => return None,
        Admission::Refuse(refusal) => Role::Refuser(refusal),
        Admission::Link if hello.echo != Some(nonce(mesh, datagram.from)) => Role::Answerer,
        Admission::Link => {
            let link = mesh.connect(credential, datagram.from)?;
            link.role = Some(role);
            return Some(Knock::Linked(link.id));
        }
    };
    say_hello(mesh, datagram.from, Some(hello.nonce), false, role);
    None
}

fn say_hello(mesh: &mut Mesh, to: Address, echo: Option<Nonce>, answered: bool, role: Role) {
    let mut card = [0; CARD_BYTES + size_of::<Nonce>()];
    postcard::to_slice(&(mesh.keys.credential, role), &mut card).expect("a card has room");
    let card = if echo.is_some() { &card[..CARD_BYTES] } else { &card };
    let hello = Hello { protocol: PROTOCOL, nonce: nonce(mesh, to), echo, answered, card };
    mesh.port.send(mesh.now, to, (Channel::Handshake, &mesh.keys.shared), &hello);
}

/// Only someone who receives this session's datagrams at that address can know it.
fn nonce(mesh: &Mesh, address: Address) -> Nonce {
    mesh.keys.private.tag(address.to_string().as_bytes())
}
