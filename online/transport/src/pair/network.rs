//! The addresses from which direct paths are sought.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use hitstop_signal::IceServer;
use rtc_ice::url::{ProtoType, SchemeType, Url};

/// Of a welcome's URLs. Each can cost a look-up.
const MAX_URLS: usize = 8;

/// This machine's way out by IPv4 or by IPv6, and the servers that can be reached by it.
///
/// Only the interface that leads to the server is used, so the others' addresses stay private and
/// nothing goes around a VPN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Network {
    pub(super) local: IpAddr,
    pub(super) stun: Option<SocketAddr>,
    pub(super) turn: Option<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub(super) address: SocketAddr,
    pub(super) username: String,
    pub(super) password: String,
}

impl Network {
    /// Looks names up, so it blocks. STUN and TURN over TCP or TLS are left out: where those are
    /// needed, the server's own relay does as well.
    pub(crate) fn find(server: SocketAddr, ice_servers: &[IceServer]) -> Vec<Self> {
        let (mut stuns, mut turns) = (Vec::new(), Vec::new());
        let urls = ice_servers.iter().flat_map(|it| it.urls.iter().map(move |url| (url, it)));
        for (url, ice_server) in urls.take(MAX_URLS) {
            let Some(url) = Url::parse_url(url).ok().filter(|it| it.proto == ProtoType::Udp) else {
                continue;
            };
            for address in (url.host.as_str(), url.port).to_socket_addrs().into_iter().flatten() {
                match url.scheme {
                    SchemeType::Stun => stuns.push(address),
                    SchemeType::Turn => turns.push(Turn {
                        address,
                        username: ice_server.username.clone().unwrap_or_default(),
                        password: ice_server.credential.clone().unwrap_or_default(),
                    }),
                    _ => {}
                }
            }
        }
        let of_family = |any: IpAddr| {
            let fits = |address: &SocketAddr| address.is_ipv4() == any.is_ipv4();
            let turn = turns.iter().find(|turn| fits(&turn.address)).cloned();
            let stun = stuns.iter().copied().find(fits).or(turn.as_ref().map(|it| it.address));
            // Connecting a UDP socket sends nothing, and picks the interface.
            let socket = UdpSocket::bind((any, 0)).ok()?;
            socket.connect(stun.or(Some(server).filter(fits))?).ok()?;
            Some(Self { local: socket.local_addr().ok()?.ip(), stun, turn })
        };
        let families = [Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()];
        families.into_iter().filter_map(of_family).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_servers_that_were_named_are_used_and_only_by_udp() {
        let (server, local) = ("127.0.0.1:1".parse().unwrap(), Ipv4Addr::LOCALHOST.into());
        assert_eq!(Network::find(server, &[]), [Network { local, stun: None, turn: None }]);

        let urls =
            ["nonsense", "turn:127.0.0.1:2?transport=tcp", "turns:127.0.0.1:3", "turn:127.0.0.1:4"];
        let named = [IceServer::turn(urls.map(String::from).into(), "me".into(), "word".into())];
        let address = "127.0.0.1:4".parse().unwrap();
        let turn = Some(Turn { address, username: "me".into(), password: "word".into() });
        assert_eq!(Network::find(server, &named), [Network { local, stun: Some(address), turn }]);
    }
}
