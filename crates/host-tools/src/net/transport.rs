//! The way out to the network.

use std::{
    io::ErrorKind,
    net::{SocketAddr, UdpSocket},
};

use super::StartError;

/// With its IP and UDP headers it fits the 1,280 bytes that every IPv6 path carries.
pub(super) const MOST_BYTES_SENT: usize = 1200;
/// No UDP datagram is longer. Junk and other versions do not keep to our limit.
pub(super) const MOST_BYTES_RECEIVED: usize = 1 << 16;
/// So that a flood cannot hold up a frame for good.
pub(super) const MOST_DATAGRAMS_AT_ONCE: usize = 4096;
/// Nothing answers a goodbye, so it is repeated. If all are lost, the timeout does the same.
pub(super) const GOODBYES: usize = 5;

/// Carries datagrams, which it may lose, repeat, damage and reorder. No call may block.
///
/// In an open game a peer may be known by any `Address`, such as an id of Steam's or of a WebRTC connection.
/// [`Peer::host`](super::Peer::host) and [`Joining::new`](super::Joining::new) take such a transport.
pub trait Transport<Address = SocketAddr>: Send + Sync {
    /// Sends a datagram, or loses it. None is longer than 1,200 bytes.
    fn send(&mut self, datagram: &[u8], to: Address);

    /// Puts the next datagram that has arrived in `buffer`, and gives its length and its sender.
    /// The buffer has room for any that a peer sends.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, Address)>;
}

pub(super) fn bind(address: SocketAddr) -> Result<UdpSocket, StartError> {
    UdpSocket::bind(address)
        .and_then(|socket| socket.set_nonblocking(true).map(|()| socket))
        .map_err(|error| StartError::Listen(address, error))
}

/// The socket must be [non-blocking](UdpSocket::set_nonblocking).
impl Transport for UdpSocket {
    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        // A network that is down for a moment is a loss like any other.
        let _ = self.send_to(datagram, to);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        loop {
            match self.recv_from(buffer) {
                // Windows says so for each datagram that was sent to a closed port.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                outcome => return outcome.ok(),
            }
        }
    }
}
