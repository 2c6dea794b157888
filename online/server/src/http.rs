//! The TCP port: rooms, the health route and the site.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tower_http::services::ServeDir;

use crate::connection::{self, Destination};
use crate::hub::{Hub, lock};
use crate::server::Stop;
use crate::turnstile::Turnstile;

/// Connections beyond those of members, for pages and for telling the rest that it is full.
const SPARE_CONNECTIONS: u32 = 4096;
const SPARE_CONNECTIONS_PER_ADDRESS: u32 = 128;
/// The longest that a connection stays without becoming a WebSocket.
const HTTP_LIFE: Duration = Duration::from_secs(300);
const MAX_HEADER_BYTES: usize = 16 * 1024;

type Reply = Response<UnsyncBoxBody<Bytes, io::Error>>;

/// Who has asked for a room.
pub(crate) struct Visitor {
    pub(crate) address: IpAddr,
    /// The name by which it reached the server.
    pub(crate) host: String,
    /// The server's address on this connection.
    pub(crate) local_ip: IpAddr,
}

/// A WebSocket that begins once its handshake has been answered.
struct Upgrade {
    stream: OnUpgrade,
    visitor: Visitor,
    destination: Destination,
}

/// One connection, while it speaks HTTP.
struct Exchange<'a> {
    hub: &'a Hub,
    remote: SocketAddr,
    local: SocketAddr,
    upgrade: Mutex<Option<Upgrade>>,
}

pub(crate) async fn listen(hub: Arc<Hub>, listener: TcpListener, stop: &Stop) -> Infallible {
    let limits = hub.config.limits;
    let per_address = match hub.config.behind_proxy {
        true => u32::MAX,
        false => limits.members_per_address.saturating_add(SPARE_CONNECTIONS_PER_ADDRESS),
    };
    let connections = Turnstile::new(limits.members.saturating_add(SPARE_CONNECTIONS), per_address);
    loop {
        match listener.accept().await {
            Ok((stream, remote)) => {
                let Ok(admission) = connections.admit(remote.ip()) else { continue };
                let (hub, stop) = (hub.clone(), stop.clone());
                tokio::spawn(async move {
                    if let Err(error) = serve(&hub, stream, remote, stop).await {
                        tracing::debug!(%remote, %error, "a connection failed");
                    }
                    drop(admission);
                });
            }
            // Out of files, most likely, which trying again at once would not mend.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

async fn serve(hub: &Hub, stream: TcpStream, remote: SocketAddr, mut stop: Stop) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let exchange = Exchange { hub, remote, local: stream.local_addr()?, upgrade: Mutex::default() };
    // Boxed, so that a member's task does not keep the room for it.
    let http = Box::pin(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(hub.config.limits.join_timeout)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service_fn(|it| exchange.answer(it)))
            .with_upgrades(),
    );
    tokio::select! {
        served = timeout(HTTP_LIFE, http) => served?.map_err(io::Error::other)?,
        () = stop.wait() => return Ok(()),
    }
    let upgrade = lock(&exchange.upgrade).take();
    if let Some(Upgrade { stream, visitor, destination }) = upgrade {
        let stream = stream.await.map_err(io::Error::other)?;
        connection::serve(hub, stream, visitor, destination, &mut stop).await;
    }
    Ok(())
}

impl Exchange<'_> {
    async fn answer(&self, request: Request<Incoming>) -> Result<Reply, Infallible> {
        let path = request.uri().path();
        let mut reply = if path == "/health" {
            self.health()
        } else if path == "/rooms" {
            self.accept_websocket(request, Ok(None))
        } else if let Some(code) = path.strip_prefix("/rooms/") {
            let destination = code.parse().map(Some);
            self.accept_websocket(request, destination)
        } else {
            self.file(request).await
        };
        let headers = reply.headers_mut();
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        // Two players with different versions of the site would refuse each other.
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        Ok(reply)
    }

    fn health(&self) -> Reply {
        let census = self.hub.rooms().census();
        let health = serde_json::json!({
            "status": "ok",
            "rooms": census.rooms,
            "members": census.members,
            "relayed_bytes": census.relayed_bytes,
        });
        reply(StatusCode::OK, "application/json", format!("{health}\n"))
    }

    /// Any origin may connect: there are no cookies, so a page gains nothing by who opened it.
    fn accept_websocket(&self, mut request: Request<Incoming>, destination: Destination) -> Reply {
        let reply = match create_response_with_body(&request, UnsyncBoxBody::default) {
            Ok(reply) => reply,
            Err(error) => {
                return plain(StatusCode::BAD_REQUEST, &format!("a room is a WebSocket: {error}"));
            }
        };
        let last = |name| request.headers().get_all(name).iter().next_back()?.to_str().ok();
        let Some(host) = last("host").and_then(|it| it.parse::<Authority>().ok()) else {
            return plain(StatusCode::BAD_REQUEST, "the Host header names no host");
        };
        // Only the last entry is the proxy's own; a client can write those before it.
        let forwarded = last("x-forwarded-for").filter(|_| self.hub.config.behind_proxy);
        let forwarded = forwarded.and_then(|it| it.rsplit(',').next()?.trim().parse().ok());
        let visitor = Visitor {
            address: forwarded.unwrap_or(self.remote.ip()).to_canonical(),
            host: host.host().to_owned(),
            local_ip: self.local.ip(),
        };
        let stream = hyper::upgrade::on(&mut request);
        *lock(&self.upgrade) = Some(Upgrade { stream, visitor, destination });
        reply
    }

    async fn file(&self, request: Request<Incoming>) -> Reply {
        let Some(site) = &self.hub.config.site else {
            return plain(StatusCode::NOT_FOUND, "this hitstop-server has rooms, but no site");
        };
        match ServeDir::new(site).precompressed_gzip().try_call(request).await {
            Ok(reply) => reply.map(BodyExt::boxed_unsync),
            Err(error) => {
                tracing::debug!(%error, "cannot read a file of the site");
                plain(StatusCode::NOT_FOUND, "no such file can be read")
            }
        }
    }
}

fn plain(status: StatusCode, text: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

fn reply(status: StatusCode, content_type: &'static str, body: String) -> Reply {
    let mut reply = Response::new(Full::from(body).map_err(|never| match never {}).boxed_unsync());
    *reply.status_mut() = status;
    reply.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    reply
}
