//! Finding a UDP path to the other machine, and keeping it open.

use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::Registry;
use rtc_ice::agent::agent_config::AgentConfig;
use rtc_ice::agent::{Agent, Credentials};
use rtc_ice::candidate::{Candidate, CandidateType, unmarshal_candidate};
use rtc_ice::mdns::MulticastDnsMode;
use sansio::Protocol;

use super::Equipment;
use super::port::{News, Port, Route};
use super::signal::Description;
use crate::{Error, Path};

const CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// Five seconds' worth, for each pair of addresses.
const MAX_CHECKS: u16 = 50;
/// How long a path through a router waits for one within the home network to show itself.
const ROUTED_WAIT: Duration = Duration::from_millis(200);
/// How long TURN waits for a direct path. Play has begun meanwhile, through the server.
const TURN_WAIT: Duration = Duration::from_secs(2);
const KEEPALIVE_INTERVAL: Duration = Duration::from_millis(200);
/// Well within a session's time-out, so that the relay takes over in time.
const DOWN_AFTER: Duration = Duration::from_secs(2);
/// How STUN's answer to a check begins.
const BINDING_SUCCESS: [u8; 2] = [1, 1];
/// Each is an address to which another member makes this machine send checks.
const MAX_REMOTE_CANDIDATES: usize = 32;

pub(super) struct Ice {
    agent: Agent,
    ports: Vec<Port>,
    /// The way that the other machine's last packet came.
    last_route: Option<Route>,
    /// When a check of this machine's was last answered.
    answered_at: Option<Instant>,
    unannounced: Vec<String>,
}

/// What a turn has brought.
#[derive(Default)]
pub(super) struct Found {
    /// This machine's new addresses, for the other.
    pub(super) candidates: Vec<String>,
    pub(super) datagrams: Vec<Vec<u8>>,
    pub(super) warnings: Vec<Error>,
}

impl Ice {
    pub(super) fn new(
        now: Instant,
        equipment: &Equipment,
        registry: &Registry,
    ) -> Result<Self, Error> {
        let config = AgentConfig {
            multicast_dns_mode: MulticastDnsMode::Disabled,
            check_interval: CHECK_INTERVAL,
            max_binding_requests: Some(MAX_CHECKS),
            srflx_acceptance_min_wait: Some(ROUTED_WAIT),
            prflx_acceptance_min_wait: Some(ROUTED_WAIT),
            relay_acceptance_min_wait: Some(TURN_WAIT),
            keepalive_interval: Some(KEEPALIVE_INTERVAL),
            // It never gives a path up, since without the server there would be no other.
            failed_timeout: Some(Duration::ZERO),
            ..AgentConfig::default()
        };
        let crypto = &equipment.crypto;
        let agent = Agent::new(now, Arc::new(config), crypto.clone()).map_err(Error::system)?;
        let mut ice = Self {
            agent,
            ports: Vec::new(),
            last_route: None,
            answered_at: None,
            unannounced: Vec::new(),
        };
        for network in &equipment.networks {
            let port = Port::open(now, network, crypto.clone(), registry)?;
            ice.add_local(CandidateType::Host, port.local(), None);
            ice.ports.push(port);
        }
        Ok(ice)
    }

    pub(super) fn credentials(&self) -> Credentials {
        self.agent.get_local_credentials().clone()
    }

    /// Starts the checks. The offerer is the one that chooses the path.
    pub(super) fn start(
        &mut self,
        now: Instant,
        other: &Description,
        is_offerer: bool,
    ) -> Result<(), String> {
        let (ufrag, password) = (other.ufrag.clone(), other.password.clone());
        let started = self.agent.start_connectivity_checks(now, is_offerer, ufrag, password);
        started.map_err(|error| error.to_string())?;
        other.candidates.iter().try_for_each(|candidate| self.add_remote(candidate))
    }

    /// A browser's `.local` name is ignored. Its address is learned from its checks instead.
    pub(super) fn add_remote(&mut self, text: &str) -> Result<(), String> {
        // Some browsers end their list with an empty one.
        if text.is_empty() || self.agent.remote_candidate_count() >= MAX_REMOTE_CANDIDATES {
            return Ok(());
        }
        let refuse = |error| format!("its candidate `{text:.80}` cannot be read: {error}");
        let fields = text.strip_prefix("candidate:").unwrap_or(text);
        let candidate = unmarshal_candidate(fields).map_err(refuse)?;
        let (ip, is_udp) =
            (candidate.addr().ip().to_canonical(), candidate.network_type().is_udp());
        let is_here =
            ip.is_loopback() && !self.ports.iter().any(|it| it.local().ip().is_loopback());
        if is_udp && !(is_here || ip.is_unspecified() || ip.is_multicast()) {
            self.agent.add_remote_candidate(candidate).map_err(refuse)?;
        }
        Ok(())
    }

    /// Whether there is a path that works both ways. The agent's own state would be content with
    /// hearing the other machine.
    pub(super) fn is_up(&self, now: Instant) -> bool {
        self.route().is_some() && self.answered_at.is_some_and(|at| now - at < DOWN_AFTER)
    }

    pub(super) fn path(&self) -> Option<Path> {
        let Route { local, remote } = self.route()?;
        let is_lent = |candidates: &[Candidate], address| {
            candidates
                .iter()
                .any(|it| it.candidate_type() == CandidateType::Relay && it.addr() == address)
        };
        let is_relayed = is_lent(self.agent.get_local_candidates(), local)
            || is_lent(self.agent.get_remote_candidates(), remote);
        Some(if is_relayed { Path::Turn } else { Path::Direct })
    }

    /// Says whether there is a path to send it on.
    pub(super) fn send(&mut self, now: Instant, packet: &[u8]) -> bool {
        self.route().inspect(|&route| self.send_by(now, route, packet)).is_some()
    }

    /// The datagrams that it finds are the packets that are not ICE's own.
    pub(super) fn advance(&mut self, now: Instant) -> Found {
        let mut found = Found::default();
        for index in 0..self.ports.len() {
            let base = self.ports[index].local();
            for news in self.ports[index].advance(now) {
                match news {
                    News::Packet(route, packet) => {
                        found.datagrams.extend(self.hear(now, route, packet))
                    }
                    News::Reflexive(it) => {
                        self.add_local(CandidateType::ServerReflexive, it, Some(base))
                    }
                    News::Relayed(it) => self.add_local(CandidateType::Relay, it, Some(base)),
                    News::Warning(warning) => found.warnings.push(warning),
                }
            }
            for candidate in self.agent.get_remote_candidates() {
                self.ports[index].permit(now, candidate.addr());
            }
        }
        let _ = self.agent.handle_timeout(now);
        while self.agent.poll_event().is_some() {}
        while let Some(check) = self.agent.poll_write() {
            let (local, remote) = (check.transport.local_addr, check.transport.peer_addr);
            self.send_by(now, Route { local, remote }, &check.message);
        }
        found.candidates = mem::take(&mut self.unannounced);
        found
    }

    /// A browser that offered may move to a better path, and the agent would not follow it.
    fn route(&self) -> Option<Route> {
        let chosen = self.agent.get_selected_candidate_pair();
        let chosen =
            chosen.map(|(it, other)| Route { local: it.base_addr(), remote: other.addr() });
        self.last_route.filter(|_| !self.agent.role()).or(chosen)
    }

    fn hear(&mut self, now: Instant, route: Route, packet: Vec<u8>) -> Option<Vec<u8>> {
        // RFC 7983 gives STUN the first bytes 0 to 3.
        if *packet.first()? <= 3 {
            let is_authentic = self.agent.handle_read(route.tag(now, &packet)).is_ok();
            if is_authentic && packet.starts_with(&BINDING_SUCCESS) {
                self.answered_at = Some(now);
            }
            return None;
        }
        self.agent.is_valid_non_stun_traffic(now, route.context()).then(|| {
            self.last_route = Some(route);
            packet
        })
    }

    fn send_by(&mut self, now: Instant, route: Route, packet: &[u8]) {
        self.ports.iter_mut().for_each(|port| port.send(now, route, packet));
    }

    fn add_local(&mut self, kind: CandidateType, address: SocketAddr, base: Option<SocketAddr>) {
        // Given a priority of 0, the library works out the usual one.
        let foundation = self.agent.get_local_candidates().len();
        let mut fields =
            format!("{foundation} 1 udp 0 {} {} typ {kind}", address.ip(), address.port());
        fields.extend(base.map(|base| format!(" raddr {} rport {}", base.ip(), base.port())));
        let Ok(candidate) = unmarshal_candidate(&fields) else { return };
        let text = format!("candidate:{}", candidate.marshal());
        if self.agent.add_local_candidate(candidate).unwrap_or(false) {
            self.unannounced.push(text);
        }
    }
}
