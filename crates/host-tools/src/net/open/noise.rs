//! The datagrams of an open game, encrypted by the Noise protocol with the code as its pre-shared key.
//!
//! | Datagram | Bytes |
//! |---|---|
//! | Call | `THRO`, the version, the first message of the handshake |
//! | Answer | `THRA`, the version, the second message, which is as long as the first |
//! | Rebuff | `THRX`, the version, the first 8 bytes of the call's message |
//! | Data | A zero, the nonce in 8 bytes, the ciphertext |
//!
//! A call's length and a rebuff stay as they are, so that any two releases can tell that they differ.

use std::collections::BTreeSet;

use snow::{Builder, HandshakeState, StatelessTransportState};

use super::Code;
use crate::net::VERSION;

const PROTOCOL: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
const CALL: [u8; 4] = *b"THRO";
const ANSWER: [u8; 4] = *b"THRA";
const REBUFF: [u8; 4] = *b"THRX";
const DATA: u8 = 0;
const TAG_BYTES: usize = 16;
/// A public key and a tag.
const HANDSHAKE_BYTES: usize = 32 + TAG_BYTES;
/// A datagram that so many others have overtaken is taken for a replay.
const MOST_NONCES: usize = 4096;

/// The start of a call's random key.
pub(super) type CallId = [u8; 8];

pub(super) enum Datagram<'a> {
    Call { version: u8, id: CallId, message: &'a [u8] },
    Answer(&'a [u8]),
    Rebuff { version: u8, id: CallId },
    Data { nonce: u64, ciphertext: &'a [u8] },
}

impl<'a> Datagram<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        if let [DATA, rest @ ..] = bytes {
            let (nonce, ciphertext) = rest.split_first_chunk()?;
            return Some(Self::Data { nonce: u64::from_le_bytes(*nonce), ciphertext });
        }
        let (&[magic @ .., version], message) = bytes.split_first_chunk::<5>()?;
        let &id = message.first_chunk()?;
        match magic {
            CALL if message.len() == HANDSHAKE_BYTES => Some(Self::Call { version, id, message }),
            ANSWER if message.len() == HANDSHAKE_BYTES && version == VERSION => {
                Some(Self::Answer(message))
            }
            REBUFF => Some(Self::Rebuff { version, id }),
            _ => None,
        }
    }
}

/// It only saves a caller with a wrong code from waiting. Nothing vouches for it but the id.
pub(super) fn rebuff(id: CallId) -> Vec<u8> {
    [&REBUFF[..], &[VERSION], &id].concat()
}

pub(super) struct Key([u8; 32]);

impl Key {
    pub(super) fn of(code: &Code) -> Self {
        Self(code.key())
    }

    fn builder(&self) -> Option<Builder<'_>> {
        Builder::new(PROTOCOL.parse().ok()?).prologue(&[VERSION]).ok()?.psk(0, &self.0).ok()
    }

    /// A new call, and its datagram.
    pub(super) fn call(&self) -> Option<(Call, Vec<u8>)> {
        let (mut handshake, mut message) =
            (self.builder()?.build_initiator().ok()?, [0; HANDSHAKE_BYTES]);
        handshake.write_message(&[], &mut message).ok()?;
        Some((
            Call { id: *message.first_chunk()?, handshake },
            [&CALL[..], &[VERSION], &message].concat(),
        ))
    }

    /// The cipher and the datagram for a call that was made with this key.
    pub(super) fn answer(&self, call: &[u8]) -> Option<(Cipher, Vec<u8>)> {
        let (mut handshake, mut message) =
            (self.builder()?.build_responder().ok()?, [0; HANDSHAKE_BYTES]);
        handshake.read_message(call, &mut []).ok()?;
        handshake.write_message(&[], &mut message).ok()?;
        Some((Cipher::after(handshake)?, [&ANSWER[..], &[VERSION], &message].concat()))
    }
}

pub(super) struct Call {
    pub(super) id: CallId,
    handshake: HandshakeState,
}

impl Call {
    /// Any other answer leaves it as it was.
    pub(super) fn accepts(&mut self, answer: &[u8]) -> bool {
        self.handshake.read_message(answer, &mut []).is_ok()
    }

    pub(super) fn into_cipher(self) -> Option<Cipher> {
        Cipher::after(self.handshake)
    }
}

/// The keys of one connection. They are new with each handshake, so nothing of an earlier one opens.
pub(super) struct Cipher {
    state: StatelessTransportState,
    next_nonce: u64,
    /// The latest that have been opened.
    seen: BTreeSet<u64>,
}

impl Cipher {
    fn after(handshake: HandshakeState) -> Option<Self> {
        Some(Self {
            state: handshake.into_stateless_transport_mode().ok()?,
            next_nonce: 0,
            seen: BTreeSet::new(),
        })
    }

    pub(super) fn seal(&mut self, plaintext: &[u8]) -> Option<Vec<u8>> {
        let (nonce, mut ciphertext) = (self.next_nonce, vec![0; plaintext.len() + TAG_BYTES]);
        self.next_nonce += 1;
        self.state.write_message(nonce, plaintext, &mut ciphertext).ok()?;
        Some([&[DATA][..], &nonce.to_le_bytes(), &ciphertext].concat())
    }

    /// It opens each datagram once.
    pub(super) fn open(&mut self, nonce: u64, ciphertext: &[u8]) -> Option<Vec<u8>> {
        let is_too_old = self.seen.len() == MOST_NONCES && self.seen.first() > Some(&nonce);
        if is_too_old || self.seen.contains(&nonce) {
            return None;
        }
        let mut plaintext = vec![0; ciphertext.len().checked_sub(TAG_BYTES)?];
        self.state.read_message(nonce, ciphertext, &mut plaintext).ok()?;
        self.seen.insert(nonce);
        if self.seen.len() > MOST_NONCES {
            self.seen.pop_first();
        }
        Some(plaintext)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// The caller's and the host's.
    pub(in crate::net::open) fn ciphers() -> [Cipher; 2] {
        let key = Key::of(&Code::generate());
        let (mut call, datagram) = key.call().unwrap();
        assert!(Key::of(&Code::generate()).answer(&datagram[5..]).is_none());
        let (host, answer) = key.answer(&datagram[5..]).unwrap();
        assert!(
            answer.len() == datagram.len()
                && !call.accepts(&datagram[5..])
                && call.accepts(&answer[5..])
        );
        [call.into_cipher().unwrap(), host]
    }

    fn open(cipher: &mut Cipher, datagram: &[u8]) -> Option<Vec<u8>> {
        let Datagram::Data { nonce, ciphertext } = Datagram::parse(datagram)? else { return None };
        cipher.open(nonce, ciphertext)
    }

    #[test]
    fn a_datagram_opens_once_in_any_order_and_only_whole_and_at_the_other_end() {
        let [mut guest, mut host] = ciphers();
        let sealed =
            Vec::from_iter((0..MOST_NONCES + 9).map(|nth| guest.seal(&nth.to_le_bytes()).unwrap()));
        for bit in 0..8 * sealed[1].len() {
            let mut damaged = sealed[1].clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(
                [open(&mut host, &damaged), open(&mut host, &sealed[1][..bit / 8])],
                [None, None]
            );
        }
        assert_eq!(
            [open(&mut guest, &sealed[1]), open(&mut ciphers()[1], &sealed[1])],
            [None, None]
        );
        for nth in [2, 0, 1].into_iter().chain(3..sealed.len()) {
            assert_eq!(open(&mut host, &sealed[nth]), Some(nth.to_le_bytes().to_vec()));
        }
        assert!(sealed.iter().all(|datagram| open(&mut host, datagram).is_none()));
    }
}
