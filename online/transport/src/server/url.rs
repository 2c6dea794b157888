//! Where a server is.

use std::fmt;
use std::str::FromStr;

use hitstop_signal::RoomCode;
use tungstenite::http::Uri;

use crate::Error;
use crate::error::quote;

/// A WebSocket URL without a closing slash.
#[derive(Clone, Debug)]
pub(crate) struct ServerUrl {
    text: String,
    host: String,
    port: u16,
}

impl ServerUrl {
    /// A name or an address, without brackets.
    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    pub(crate) fn of_room(&self, code: Option<&RoomCode>) -> String {
        format!("{self}{}", hitstop_signal::path(code))
    }
}

impl FromStr for ServerUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |cause: &str| Error::BadUrl(format!("the server `{}` {cause}", quote(text)));
        let uri: Uri = text.trim().parse().map_err(|_| refuse("is not a URL"))?;
        let (scheme, usual_port) = match uri.scheme_str().map(str::to_ascii_lowercase).as_deref() {
            Some("ws" | "http") => ("ws", 80),
            Some("wss" | "https") => ("wss", 443),
            Some(_) => return Err(refuse("has an unknown scheme")),
            None => return Err(refuse("has no scheme")),
        };
        let authority = uri.authority().filter(|it| !it.host().is_empty());
        let authority = authority.ok_or_else(|| refuse("has no host"))?;
        if text.contains(['?', '#']) || authority.as_str().contains('@') {
            return Err(refuse("has more than a host, a port and a path"));
        }
        let port = match authority.port_u16() {
            None if authority.as_str() == authority.host() => usual_port,
            Some(port @ 1..) => port,
            _ => return Err(refuse("has a port that is not from 1 to 65535")),
        };
        Ok(Self {
            text: format!("{scheme}://{authority}{}", uri.path().trim_end_matches('/')),
            host: authority.host().trim_matches(['[', ']']).to_ascii_lowercase(),
            port,
        })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_of_a_page_leads_to_its_rooms() {
        for (text, rooms, host, port) in [
            ("ws://a.example:7000", "ws://a.example:7000/rooms", "a.example", 7000),
            (" HTTPS://A.example/fight/ ", "wss://A.example/fight/rooms", "a.example", 443),
            ("http://[::1]/", "ws://[::1]/rooms", "::1", 80),
        ] {
            let url: ServerUrl = text.parse().unwrap();
            assert_eq!((url.of_room(None).as_str(), url.host(), url.port()), (rooms, host, port));
        }
    }

    #[test]
    fn a_bad_url_is_refused_with_its_cause() {
        for (text, cause) in [
            ("", "is not a URL"),
            ("ws://a b", "is not a URL"),
            ("a.example:7000", "has no scheme"),
            ("ftp://a.example", "has an unknown scheme"),
            ("ws://:7000", "has no host"),
            ("ws://a.example:70000", "has a port"),
            ("ws://a.example:0", "has a port"),
            ("ws://a.example/#room=X", "has more than"),
            ("ws://me@a.example", "has more than"),
        ] {
            let error = text.parse::<ServerUrl>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
