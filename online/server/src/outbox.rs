//! What waits to be sent to one member.

use std::collections::VecDeque;
use std::mem;
use std::sync::Mutex;

use hitstop_signal::{Cause, Refusal, Relayed, ToMember};
use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::Message;

use crate::hub::lock;

/// Past this many waiting bytes, a datagram would come too late to be of use.
const DROP_DATAGRAMS_BYTES: usize = 128 * 1024;
/// Signals cannot be dropped, so past this many the member is put out.
const MAX_BYTES: usize = 512 * 1024;

/// A bounded queue that anyone fills without waiting, so that a slow member holds nobody up.
#[derive(Default)]
pub(crate) struct Outbox {
    batch: Mutex<Batch>,
    filled: Notify,
}

/// All that has been waiting.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) messages: VecDeque<Message>,
    /// The last thing to send.
    pub(crate) end: Option<Refusal>,
    bytes: usize,
}

impl Outbox {
    pub(crate) fn tell(&self, message: &ToMember) {
        if !self.push(encode(message), MAX_BYTES) {
            let text = "messages came for this member faster than it read them";
            self.end(Refusal::closing(Cause::TimedOut, text));
        }
    }

    pub(crate) fn relay(&self, relayed: Relayed<'_>) {
        self.push(Message::binary(relayed.encode()), DROP_DATAGRAMS_BYTES);
    }

    /// Has the connection closed, for the first reason that is given.
    pub(crate) fn end(&self, refusal: Refusal) {
        lock(&self.batch).end.get_or_insert(refusal);
        self.filled.notify_one();
    }

    /// Waits until something may have been added.
    pub(crate) async fn filled(&self) {
        self.filled.notified().await;
    }

    pub(crate) fn take(&self) -> Batch {
        mem::take(&mut lock(&self.batch))
    }

    fn push(&self, message: Message, most_bytes: usize) -> bool {
        let mut batch = lock(&self.batch);
        let bytes = batch.bytes + size_of::<Message>() + message.len();
        if bytes > most_bytes || batch.end.is_some() {
            return false;
        }
        batch.bytes = bytes;
        batch.messages.push_back(message);
        self.filled.notify_one();
        true
    }
}

pub(crate) fn encode(message: &ToMember) -> Message {
    Message::text(serde_json::to_string(message).expect("its maps have only texts for keys"))
}

#[cfg(test)]
mod tests {
    use hitstop_signal::MemberId;

    use super::*;

    #[test]
    fn a_member_that_does_not_read_loses_datagrams_and_then_its_place() {
        let (outbox, member) = (Outbox::default(), MemberId(1));
        (0..1000).for_each(|_| outbox.relay(Relayed { member, datagram: &[0; 1024] }));
        outbox.tell(&ToMember::Pong);
        let batch = outbox.take();
        assert!((100..128).contains(&batch.messages.len()) && batch.end.is_none());
        assert_eq!(batch.messages.back(), Some(&encode(&ToMember::Pong)));

        let signal = ToMember::Signal { from: member, data: "x".repeat(16_000).into() };
        (0..100).for_each(|_| outbox.tell(&signal));
        let batch = outbox.take();
        assert_eq!((batch.messages.len(), batch.end.unwrap().code), (32, Cause::TimedOut));
    }
}
