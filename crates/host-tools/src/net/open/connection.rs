//! One end of a finished handshake: messages in and out, the ping, and the silence.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    noise::Cipher,
    waited,
    wire::{Address, Wire},
};

/// One measurement counts for at most twice the ping and this.
const LEEWAY: Duration = Duration::from_millis(50);

/// In milliseconds, by the clock of the connection's one end or the other.
#[derive(Serialize, Deserialize)]
struct Stamps {
    sent: u64,
    /// The latest `sent` from the other end, plus the time since it came.
    echo: Option<u64>,
}

pub(super) struct Connection {
    pub(super) address: Address,
    cipher: Cipher,
    pub(super) age: Duration,
    pub(super) silence: Duration,
    /// The latest stamp from the other end, and when it came.
    latest: Option<(u64, Duration)>,
    pub(super) ping: Option<Duration>,
}

impl Connection {
    pub(super) fn new(address: Address, cipher: Cipher) -> Self {
        Self {
            address,
            cipher,
            age: Duration::ZERO,
            silence: Duration::ZERO,
            latest: None,
            ping: None,
        }
    }

    pub(super) fn pass(&mut self, elapsed: Duration) {
        self.age = self.age.saturating_add(elapsed);
        self.silence += waited(elapsed);
    }

    pub(super) fn send(&mut self, wire: &mut Wire, message: &impl Serialize) {
        let echo = self
            .latest
            .map(|(stamp, came)| stamp.saturating_add((self.age - came).as_millis() as u64));
        let bytes =
            postcard::to_allocvec(&(Stamps { sent: self.age.as_millis() as u64, echo }, message));
        if let Some(datagram) = bytes.ok().and_then(|bytes| self.cipher.seal(&bytes)) {
            wire.send(&datagram, &self.address);
        }
    }

    pub(super) fn open<M: DeserializeOwned>(&mut self, nonce: u64, ciphertext: &[u8]) -> Option<M> {
        let (stamps, message): (Stamps, M) =
            postcard::from_bytes(&self.cipher.open(nonce, ciphertext)?).ok()?;
        self.silence = Duration::ZERO;
        if self.latest.is_none_or(|(latest, _)| latest < stamps.sent) {
            self.latest = Some((stamps.sent, self.age));
            if let Some(echo) = stamps.echo {
                // What waited out a stop of this peer's own says nothing of the network.
                let ping = self.age.saturating_sub(Duration::from_millis(echo));
                self.ping = Some(
                    self.ping.map_or(ping, |old| old - old / 8 + ping.min(old * 2 + LEEWAY) / 8),
                );
            }
        }
        Some(message)
    }
}
