//! A WebRTC data channel, unordered and unreliable: SCTP's stream 0, inside DTLS. It does no I/O.

use std::iter;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::BytesMut;
use hitstop_rollback::MAX_DATAGRAM_BYTES;
use rtc_dtls::config::{ClientAuthType, ConfigBuilder, ExtendedMasterSecretType, HandshakeConfig};
use rtc_dtls::endpoint::EndpointEvent;
use rtc_dtls::extension::extension_use_srtp::SrtpProtectionProfile;
use rtc_ice::crypto::{HashAlgorithm, RTCCryptoProvider};
use rtc_sctp::PayloadProtocolIdentifier::Binary;
use rtc_sctp::{
    Association, AssociationHandle, ClientConfig, DatagramEvent, Event, Payload, ReliabilityType,
    RtoConfig, ServerConfig, StreamId, TransportConfig,
};
use rtc_shared::TransportProtocol::UDP;

use super::Equipment;
use super::signal::Fingerprint;
use crate::Error;

/// Both libraries tell connections apart by address. There is only one, whose path may change.
const PEER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 9);
const STREAM: StreamId = 0;
const FLIGHT_INTERVAL: Duration = Duration::from_millis(250);
/// SCTP sends nothing after an outage until this timer has run out, and left alone it doubles from
/// a second to a minute. The least is above the 200 ms for which an acknowledgement may be delayed.
const RETRANSMIT_AFTER: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(600)];
/// About the least congestion window. Beyond it, a datagram might wait in a queue.
const MAX_UNACKNOWLEDGED_BYTES: usize = 4096;
/// A repeated first packet starts another association, and only one of them will be completed.
const MAX_HANDSHAKES: usize = 8;

/// Self-signed. The other machine knows it by the fingerprint that came through the server.
pub(super) struct Certificate {
    signed: rtc_dtls::crypto::Certificate,
    pub(super) fingerprint: Fingerprint,
}

impl Certificate {
    pub(super) fn generate(provider: &dyn RTCCryptoProvider) -> Result<Self, Error> {
        let names = vec!["hitstop".into()];
        let signed = rtc_dtls::crypto::Certificate::generate_self_signed(names, provider.crypto());
        let signed = signed.map_err(Error::system)?;
        let fingerprint = fingerprint(provider, &signed.certificate[0]);
        Ok(Self { fingerprint: fingerprint.ok_or_else(|| Error::system("no SHA-256"))?, signed })
    }
}

pub(super) struct Channel {
    dtls: rtc_dtls::endpoint::Endpoint,
    sctp: rtc_sctp::Endpoint,
    /// If this end is to begin the handshakes, until it has.
    client_config: Option<Arc<HandshakeConfig>>,
    is_client: bool,
    stage: Stage,
}

enum Stage {
    Opening(Vec<(AssociationHandle, Association)>),
    Open(AssociationHandle, Box<Association>),
    Closed,
}

impl Channel {
    pub(super) fn new(
        equipment: &Equipment,
        other: Fingerprint,
        is_client: bool,
    ) -> Result<Self, Error> {
        let provider = equipment.crypto.clone();
        let config = ConfigBuilder::default()
            .with_crypto_provider(provider.clone())
            .with_certificates(vec![equipment.certificate.signed.clone()])
            // No media is sent, but browsers expect a profile to be agreed.
            .with_srtp_protection_profiles(vec![SrtpProtectionProfile::Srtp_Aes128_Cm_Hmac_Sha1_80])
            .with_client_auth(ClientAuthType::RequireAnyClientCert)
            .with_extended_master_secret(ExtendedMasterSecretType::Require)
            .with_flight_interval(FLIGHT_INTERVAL)
            // The fingerprint stands in for a chain of trust.
            .with_insecure_skip_verify(true)
            .with_verify_peer_certificate(Some(Arc::new(move |chain, _| {
                let is_known =
                    chain.first().and_then(|it| fingerprint(&*provider, it)) == Some(other);
                is_known
                    .then_some(())
                    .ok_or(rtc_shared::error::Error::ErrNoMatchingCertificateFingerprint)
            })))
            .build(is_client, None);
        let config = Arc::new(config.map_err(Error::system)?);
        let sctp_server = (!is_client).then(|| Arc::new(ServerConfig::new(sctp_config())));
        Ok(Self {
            dtls: rtc_dtls::endpoint::Endpoint::new(
                PEER,
                UDP,
                (!is_client).then(|| config.clone()),
            ),
            sctp: rtc_sctp::Endpoint::new(PEER, UDP, Arc::default(), sctp_server),
            client_config: is_client.then_some(config),
            is_client,
            stage: Stage::Opening(Vec::new()),
        })
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Open(..))
    }

    /// Says whether the datagram is among the [`packets`](Self::packets) at once.
    pub(super) fn send(&mut self, now: Instant, datagram: &[u8]) -> bool {
        let Stage::Open(_, association) = &mut self.stage else { return false };
        let Ok(mut stream) = association.stream(STREAM) else { return false };
        stream.buffered_amount().is_ok_and(|bytes| bytes < MAX_UNACKNOWLEDGED_BYTES)
            && stream.write_with_ppi(now, datagram, Binary).is_ok()
            && transmit(now, association, &mut self.dtls)
    }

    /// Takes the packets that have come, and returns the datagrams in them.
    pub(super) fn advance(&mut self, now: Instant, packets: &[Vec<u8>]) -> Vec<Vec<u8>> {
        if let Some(config) = self.client_config.take() {
            let _ = self.dtls.connect(now, PEER, config, None);
        }
        for packet in packets {
            match self.dtls.read(now, PEER, None, packet[..].into()) {
                Ok(events) => events.into_iter().for_each(|event| self.hear(now, event)),
                Err(error) => tracing::debug!(%error, "a DTLS packet was refused"),
            }
        }
        let _ = self.dtls.handle_timeout(PEER, now);
        if let Stage::Opening(handshakes) = &mut self.stage {
            let mut run = |(_, it): &mut (_, Association)| run(now, it, &mut self.dtls);
            if let Some(index) = handshakes.iter_mut().position(&mut run) {
                let (handle, association) = handshakes.swap_remove(index);
                self.stage = open(association).map_or(Stage::Closed, |it| Stage::Open(handle, it));
            }
        }
        let Stage::Open(_, association) = &mut self.stage else { return Vec::new() };
        let datagrams = read(association);
        run(now, association, &mut self.dtls);
        if association.is_closed() {
            self.stage = Stage::Closed;
        }
        datagrams
    }

    /// The packets to send.
    pub(super) fn packets(&mut self) -> impl Iterator<Item = BytesMut> {
        iter::from_fn(|| self.dtls.poll_transmit().map(|packet| packet.message))
    }

    fn hear(&mut self, now: Instant, event: EndpointEvent) {
        match (event, &mut self.stage) {
            (EndpointEvent::HandshakeComplete, Stage::Opening(handshakes)) if self.is_client => {
                handshakes.extend(self.sctp.connect(now, ClientConfig::new(sctp_config()), PEER));
            }
            (EndpointEvent::ApplicationData(packet), _) => self.hear_sctp(now, packet),
            (EndpointEvent::PeerClosed, _) => self.stage = Stage::Closed,
            _ => {}
        }
    }

    fn hear_sctp(&mut self, now: Instant, packet: BytesMut) {
        let Some((handle, event)) = self.sctp.handle(now, PEER, None, packet.freeze()) else {
            return;
        };
        match (event, &mut self.stage) {
            (DatagramEvent::AssociationEvent(event), Stage::Open(open, it)) if *open == handle => {
                it.handle_event(event);
            }
            (DatagramEvent::AssociationEvent(event), Stage::Opening(handshakes)) => {
                if let Some((_, it)) = handshakes.iter_mut().find(|(it, _)| *it == handle) {
                    it.handle_event(event);
                }
            }
            (DatagramEvent::NewAssociation(it), Stage::Opening(handshakes))
                if handshakes.len() < MAX_HANDSHAKES =>
            {
                handshakes.push((handle, it));
            }
            _ => self.sctp.reject_new_associations(),
        }
    }
}

fn sctp_config() -> TransportConfig {
    let [least, most] = RETRANSMIT_AFTER;
    TransportConfig::default().with_rto(RtoConfig::new(least, least, most))
}

/// The other end's first datagram may have made the stream already, and then as a reliable one.
fn open(mut association: Association) -> Option<Box<Association>> {
    let _ = association.open_stream(STREAM, Binary);
    let mut stream = association.stream(STREAM).ok()?;
    stream.set_reliability_params(true, ReliabilityType::Rexmit, 0).ok()?;
    Some(Box::new(association))
}

fn read(association: &mut Association) -> Vec<Vec<u8>> {
    let Ok(mut stream) = association.stream(STREAM) else { return Vec::new() };
    iter::from_fn(|| stream.read_sctp().ok()?)
        .filter(|message| message.ppi == Binary)
        .filter_map(|message| Some(message.to_payload(MAX_DATAGRAM_BYTES).ok()?.into()))
        .collect()
}

/// Runs an association's timers and sends what is due. Says whether it has just been established.
fn run(
    now: Instant,
    association: &mut Association,
    dtls: &mut rtc_dtls::endpoint::Endpoint,
) -> bool {
    if association.poll_timeout().is_some_and(|at| at <= now) {
        association.handle_timeout(now);
    }
    transmit(now, association, dtls);
    iter::from_fn(|| association.poll()).filter(|it| matches!(it, Event::Connected)).count() > 0
}

/// Says whether there was anything to send.
fn transmit(
    now: Instant,
    association: &mut Association,
    dtls: &mut rtc_dtls::endpoint::Endpoint,
) -> bool {
    let mut has_sent = false;
    while let Some(Payload::RawEncode(packets)) =
        association.poll_transmit(now).map(|it| it.message)
    {
        packets.iter().for_each(|packet| has_sent |= dtls.write(now, PEER, packet).is_ok());
    }
    has_sent
}

fn fingerprint(provider: &dyn RTCCryptoProvider, certificate: &[u8]) -> Option<Fingerprint> {
    provider.crypto().hash(HashAlgorithm::Sha256, certificate).ok()?.try_into().ok()
}

#[cfg(test)]
mod tests;
