//! What a pair says through the server to set up a connection.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Says that this machine takes datagrams without DTLS and SCTP. Browsers ignore it.
const PLAIN: &str = "a=hitstop-plain";
const MAX_TOKEN_BYTES: usize = 256;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", expecting = "an object with a type")]
pub(super) enum Signal {
    Offer {
        attempt: u32,
        sdp: String,
    },
    Answer {
        attempt: u32,
        sdp: String,
    },
    Candidate {
        attempt: u32,
        candidate: String,
    },
    #[serde(other)]
    Unknown,
}

/// A certificate's SHA-256.
pub(super) type Fingerprint = [u8; 32];

/// What matters of the SDP for one data channel.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Description {
    pub(super) mid: String,
    pub(super) ufrag: String,
    pub(super) password: String,
    pub(super) fingerprint: Fingerprint,
    pub(super) setup: Setup,
    pub(super) is_plain: bool,
    pub(super) candidates: Vec<String>,
}

/// Whether the sender begins the DTLS handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setup {
    Active,
    Passive,
    Either,
}

impl Setup {
    fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Passive => "passive",
            Self::Either => "actpass",
        }
    }
}

impl FromStr for Description {
    type Err = String;

    fn from_str(sdp: &str) -> Result<Self, String> {
        let all = |start: &'static str| sdp.lines().filter_map(move |it| it.strip_prefix(start));
        let token = |start| {
            let value = all(start).next().ok_or_else(|| format!("its SDP has no `{start}`"))?;
            let is_token = (1..=MAX_TOKEN_BYTES).contains(&value.len())
                && value.bytes().all(|byte| byte.is_ascii_graphic());
            is_token.then_some(value).ok_or_else(|| format!("its SDP has a bad `{start}`"))
        };
        if !all("m=application ").any(|rest| rest.ends_with("webrtc-datachannel")) {
            return Err("its SDP has no data channel".into());
        }
        let octets = token("a=fingerprint:sha-256 ")?.split(':');
        let octets: Option<Vec<u8>> = octets.map(|it| u8::from_str_radix(it, 16).ok()).collect();
        let fingerprint = octets.and_then(|octets| octets.try_into().ok());
        let setup = token("a=setup:")?;
        let setups = [Setup::Active, Setup::Passive, Setup::Either];
        Ok(Self {
            mid: token("a=mid:")?.into(),
            ufrag: token("a=ice-ufrag:")?.into(),
            password: token("a=ice-pwd:")?.into(),
            fingerprint: fingerprint.ok_or("its SDP has a bad fingerprint")?,
            setup: (setups.into_iter().find(|it| it.name() == setup))
                .ok_or("its SDP has a bad `a=setup:`")?,
            is_plain: all(PLAIN).any(str::is_empty),
            candidates: all("a=candidate:").map(String::from).collect(),
        })
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mid, ufrag, password, fingerprint, setup, is_plain, candidates } = self;
        let (fingerprint, setup) =
            (fingerprint.map(|it| format!("{it:02X}")).join(":"), setup.name());
        write!(
            f,
            "v=0\r\n\
             o=- 1 1 IN IP4 0.0.0.0\r\n\
             s=-\r\n\
             t=0 0\r\n\
             a=group:BUNDLE {mid}\r\n\
             m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\n\
             c=IN IP4 0.0.0.0\r\n\
             a=mid:{mid}\r\n\
             a=ice-ufrag:{ufrag}\r\n\
             a=ice-pwd:{password}\r\n\
             a=ice-options:trickle\r\n\
             a=fingerprint:sha-256 {fingerprint}\r\n\
             a=setup:{setup}\r\n\
             a=sctp-port:5000\r\n"
        )?;
        candidates.iter().try_for_each(|it| write!(f, "a=candidate:{it}\r\n"))?;
        is_plain.then(|| write!(f, "{PLAIN}\r\n")).unwrap_or(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn description() -> Description {
        Description {
            mid: "0".into(),
            ufrag: "u+/g".into(),
            password: "a-password-of-22-chars".into(),
            fingerprint: [0xAB; 32],
            setup: Setup::Either,
            is_plain: true,
            candidates: vec!["1 1 udp 1 192.0.2.1 9 typ host".into()],
        }
    }

    #[test]
    fn a_description_is_read_back_with_either_line_ending() {
        let sdp = description().to_string();
        assert_eq!(sdp.parse(), Ok(description()));
        assert_eq!(sdp.replace('\r', "").parse(), Ok(description()));
        let browser = sdp.replace(PLAIN, "a=hitstop-plainer").parse();
        assert_eq!(browser, Ok(Description { is_plain: false, ..description() }));
    }

    #[test]
    fn what_is_wrong_with_one_is_named() {
        for (good, bad, cause) in [
            ("m=application", "m=audio", "no data channel"),
            ("a=ice-pwd", "a=other", "no `a=ice-pwd:`"),
            ("a=mid:0", "a=mid:0\ra=x", "a bad `a=mid:`"),
            ("sha-256", "sha-1", "no `a=fingerprint:sha-256 `"),
            ("256 AB:", "256 ", "a bad fingerprint"),
            ("actpass", "holdconn", "a bad `a=setup:`"),
        ] {
            let error = description().to_string().replace(good, bad).parse::<Description>();
            assert_eq!(error, Err(format!("its SDP has {cause}")));
        }
    }
}
