//! The STUN and TURN servers that a member is told of.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use hitstop_signal::IceServer;
use ring::hmac;

use crate::http::Visitor;
use crate::hub::Hub;
use crate::{Coturn, random};

/// coturn checks this when a relay is asked for, and keeps one that it has granted.
const COTURN_CREDENTIAL_LIFE: Duration = Duration::from_secs(60 * 60);

/// A member's way into this server's own TURN relay.
pub(crate) struct Login {
    pub(crate) username: String,
    pub(crate) password: String,
    /// The address that its relayed ports are said to have.
    pub(crate) relay_ip: Ipv4Addr,
}

pub(crate) fn offer(hub: &Hub, visitor: &Visitor) -> (Vec<IceServer>, Option<Login>) {
    let (place, ip) = match hub.config.udp_public {
        Some(address) => (address.to_string(), address.ip()),
        None => (format!("{}:{}", visitor.host, hub.udp.port()), visitor.local_ip),
    };
    let mut servers = vec![IceServer::stun(format!("stun:{place}"))];
    let mut login = None;
    if let Some(coturn) = &hub.config.coturn {
        servers.push(coturn_server(coturn, SystemTime::now(), &random::text::<10>()));
    } else if let (true, IpAddr::V4(relay_ip)) = (hub.config.turn, ip.to_canonical()) {
        // Clients ask for a relayed address in IPv4.
        let (username, password) = (random::text::<20>(), random::text::<26>());
        let urls = vec![format!("turn:{place}?transport=udp")];
        servers.push(IceServer::turn(urls, username.clone(), password.clone()));
        login = Some(Login { username, password, relay_ip });
    }
    (servers, login)
}

/// The user name is the time of expiry and a name, and the password is its HMAC.
fn coturn_server(coturn: &Coturn, now: SystemTime, name: &str) -> IceServer {
    let expiry = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let username = format!("{}:{name}", (expiry + COTURN_CREDENTIAL_LIFE).as_secs());
    let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, &coturn.secret);
    let credential = BASE64_STANDARD.encode(hmac::sign(&key, username.as_bytes()));
    IceServer::turn(coturn.urls.clone(), username, credential)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `printf 4600:ann | openssl sha1 -hmac secret -binary | base64` gives the same.
    #[test]
    fn a_credential_for_coturn_is_the_hmac_of_its_expiry() {
        let coturn = Coturn::new(vec!["turn:t".into()], "secret");
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
        let server = coturn_server(&coturn, now, "ann");
        assert_eq!(server.username.unwrap(), "4600:ann");
        assert_eq!(server.credential.unwrap(), "YtQdhamiBE0qpHRkk5XzvLJrVwA=");
    }
}
