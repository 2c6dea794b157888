//! One member's WebSocket, from its `join` to its last word.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use hitstop_signal::{
    BadCode, Cause, Join, MAX_DATAGRAM_BYTES, MAX_MESSAGE_BYTES, Refusal, Relayed, RoomCode,
    ToMember, ToServer,
};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::io::{self, AsyncWriteExt};
use tokio::time::{MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::http::Visitor;
use crate::hub::Hub;
use crate::ice;
use crate::outbox::{Outbox, encode};
use crate::rate::{Bucket, Rate};
use crate::rooms::{Badge, LEAST_DATAGRAM_BYTES};
use crate::server::Stop;

/// For all but datagrams. A full bucket is half of what a receiver's outbox holds.
const MESSAGE_RATE: Rate = Rate { units: 256 * 1024, period: Duration::from_secs(8) };
/// A shorter message counts as this long.
const LEAST_MESSAGE_BYTES: usize = 256;
/// So many pings go unanswered before a member is put out.
const PINGS: u32 = 3;
/// How long a member has to read its last message.
pub(crate) const FAREWELL: Duration = Duration::from_secs(2);

/// The room that a path names, or `None` to have one made.
pub(crate) type Destination = Result<Option<RoomCode>, BadCode>;

/// Why a connection ends.
enum End {
    Left,
    Refused(Refusal),
}

impl From<Refusal> for End {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

fn refuse(cause: Cause, text: impl Into<String>) -> End {
    Refusal::closing(cause, text).into()
}

pub(crate) async fn serve(
    hub: &Hub,
    stream: Upgraded,
    visitor: Visitor,
    destination: Destination,
    stop: &mut Stop,
) {
    let config = WebSocketConfig::default()
        .read_buffer_size(4096)
        .write_buffer_size(8192)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config));
    let mut connection = Connection {
        hub,
        socket: socket.await,
        messages: Bucket::default(),
        datagrams: Bucket::default(),
    };
    let Err(end) = tokio::select! {
        end = connection.run(&visitor, destination) => end,
        () = stop.wait() => Err(refuse(Cause::ShuttingDown, "the server is shutting down")),
    };
    if let End::Refused(Refusal { code: cause, .. }) = &end {
        // Nothing limits how often an address is refused for this, and it must not fill a disk.
        match cause {
            Cause::TooMany => tracing::debug!(address = %visitor.address, ?cause, "refused"),
            _ => tracing::info!(address = %visitor.address, ?cause, "refused"),
        }
    }
    let _ = timeout(FAREWELL, connection.close(end)).await;
}

struct Connection<'a> {
    hub: &'a Hub,
    socket: WebSocketStream<TokioIo<Upgraded>>,
    messages: Bucket,
    datagrams: Bucket,
}

/// A member's place in a room and at the TURN relay, until it is dropped.
struct Membership<'a> {
    hub: &'a Hub,
    badge: Badge,
    outbox: Arc<Outbox>,
    turn_username: Option<String>,
}

impl Connection<'_> {
    async fn run(
        &mut self,
        visitor: &Visitor,
        destination: Destination,
    ) -> Result<Infallible, End> {
        let limits = self.hub.config.limits;
        let _admission = self.hub.admit(visitor.address)?;
        let code = destination.map_err(|error| refuse(Cause::BadCode, error.to_string()))?;
        let join = timeout(limits.join_timeout, self.read_join()).await.map_err(|_| {
            refuse(Cause::TimedOut, format!("no `join` came in {:?}", limits.join_timeout))
        })??;
        let membership = Membership::begin(self.hub, visitor, code, join)?;

        let period = limits.silence_timeout / PINGS;
        let mut pings = interval_at(tokio::time::Instant::now() + period, period);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut unanswered = 0;
        loop {
            tokio::select! {
                message = self.read() => {
                    unanswered = 0;
                    self.act_on(message?, &membership)?;
                }
                () = membership.outbox.filled() => {
                    let batch = membership.outbox.take();
                    self.write(batch.messages).await?;
                    batch.end.map_or(Ok(()), Err)?;
                }
                _ = pings.tick() => {
                    unanswered += 1;
                    if unanswered == PINGS {
                        return Err(self.timed_out());
                    }
                    self.write([Message::Ping(Default::default())]).await?;
                }
            }
        }
    }

    async fn read_join(&mut self) -> Result<Join, End> {
        let first = loop {
            match self.read().await? {
                Message::Ping(_) | Message::Pong(_) => {}
                Message::Text(text) => break Some(parse(&text)?),
                _ => break None,
            }
        };
        match first {
            Some(ToServer::Join(join)) => Ok(join),
            _ => Err(refuse(Cause::Malformed, "the first message must be a `join`")),
        }
    }

    /// Nothing is lost if it is cancelled.
    async fn read(&mut self) -> Result<Message, End> {
        let message = match self.socket.next().await {
            Some(Ok(Message::Close(_))) | None => return Err(End::Left),
            Some(Ok(message)) => message,
            Some(Err(error)) => return Err(end_of(&error)),
        };
        if !message.is_binary() {
            self.spend(message.len().max(LEAST_MESSAGE_BYTES))?;
        }
        Ok(message)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), End> {
        if self.messages.take(Instant::now(), MESSAGE_RATE, bytes as u64) {
            return Ok(());
        }
        let bytes = MESSAGE_RATE.units / MESSAGE_RATE.period.as_secs();
        let messages = bytes / LEAST_MESSAGE_BYTES as u64;
        let text = format!("a member may send {messages} messages or {bytes} bytes a second");
        Err(refuse(Cause::TooMany, text))
    }

    fn act_on(&mut self, message: Message, member: &Membership<'_>) -> Result<(), End> {
        match message {
            Message::Text(text) => match parse(&text)? {
                ToServer::Signal { to, data } => {
                    // It is written anew, and `9e15` then takes 18 bytes.
                    let bytes = data.to_string().len();
                    if bytes > MAX_MESSAGE_BYTES {
                        return Err(too_large());
                    }
                    self.spend(bytes.saturating_sub(text.len()))?;
                    self.hub.rooms().signal(Instant::now(), &member.badge, to, data);
                }
                ToServer::Ping => member.outbox.tell(&ToMember::Pong),
                _ => return Err(refuse(Cause::Malformed, "this member has joined already")),
            },
            Message::Binary(bytes) => self.relay(&bytes, &member.badge)?,
            _ => {}
        }
        Ok(())
    }

    fn relay(&mut self, message: &[u8], badge: &Badge) -> Result<(), End> {
        let relayed = Relayed::decode(message).ok_or_else(|| {
            refuse(Cause::Malformed, "a binary message begins with a member's 4-byte id")
        })?;
        if relayed.datagram.len() > MAX_DATAGRAM_BYTES {
            let text = format!("a datagram has at most {MAX_DATAGRAM_BYTES} bytes");
            return Err(refuse(Cause::TooLarge, text));
        }
        // What is far over the member's limit is dropped here, without the lock that all rooms share.
        let limit = self.hub.config.limits.member_relay_rate.max(MAX_DATAGRAM_BYTES as u64);
        let (now, cost) = (Instant::now(), relayed.datagram.len().max(LEAST_DATAGRAM_BYTES));
        if self.datagrams.take(now, Rate::per_second(limit.saturating_mul(2)), cost as u64) {
            self.hub.rooms().relay(now, badge, relayed);
        }
        Ok(())
    }

    async fn write(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), End> {
        let writing = async {
            for message in messages {
                self.socket.feed(message).await?;
            }
            self.socket.flush().await
        };
        let written = timeout(self.hub.config.limits.silence_timeout, writing).await;
        written.map_err(|_| self.timed_out())?.map_err(|_| End::Left)
    }

    fn timed_out(&self) -> End {
        let silence = self.hub.config.limits.silence_timeout;
        refuse(Cause::TimedOut, format!("this member has not answered for {silence:?}"))
    }

    async fn close(&mut self, end: End) -> Result<(), Error> {
        if let End::Refused(refusal) = end {
            self.socket.feed(encode(&ToMember::Refused(refusal))).await?;
        }
        SinkExt::close(&mut self.socket).await?;
        // Closing with bytes unread would reset the connection, and the refusal might be lost.
        let stream = self.socket.get_mut();
        stream.shutdown().await?;
        io::copy(stream, &mut io::sink()).await?;
        Ok(())
    }
}

impl<'a> Membership<'a> {
    fn begin(
        hub: &'a Hub,
        visitor: &Visitor,
        code: Option<RoomCode>,
        join: Join,
    ) -> Result<Self, Refusal> {
        let outbox = Arc::default();
        let (ice_servers, login) = ice::offer(hub, visitor);
        let badge = hub.rooms().join(Instant::now(), code, join, ice_servers, &outbox)?;
        tracing::info!(room = badge.room, member = badge.id.0, address = %visitor.address, "joined");
        let turn_username = login.map(|login| hub.accounts.open(login, badge.clone()));
        Ok(Self { hub, badge, outbox, turn_username })
    }
}

impl Drop for Membership<'_> {
    fn drop(&mut self) {
        if let Some(username) = &self.turn_username {
            self.hub.accounts.close(username);
        }
        self.hub.rooms().leave(Instant::now(), &self.badge);
        tracing::info!(room = self.badge.room, member = self.badge.id.0, "left");
    }
}

fn parse(text: &str) -> Result<ToServer, End> {
    serde_json::from_str(text).map_err(|error| {
        refuse(Cause::Malformed, format!("malformed signalling: {:.200}", error.to_string()))
    })
}

fn too_large() -> End {
    refuse(Cause::TooLarge, format!("a message has at most {MAX_MESSAGE_BYTES} bytes"))
}

fn end_of(error: &Error) -> End {
    match error {
        Error::Capacity(_) => too_large(),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => End::Left,
        Error::Protocol(_) | Error::Utf8(_) => refuse(Cause::Malformed, error.to_string()),
        _ => End::Left,
    }
}
