//! The way out to the network.

use std::{
    io::ErrorKind,
    net::{SocketAddr, UdpSocket},
};

/// Carries datagrams, which it may lose, repeat, damage and reorder. No call may block.
pub trait Transport: Send + Sync {
    /// Sends a datagram, or loses it. None is longer than 1,200 bytes.
    fn send(&mut self, datagram: &[u8], to: SocketAddr);

    /// Puts the next datagram that has arrived in `buffer`, and gives its length and its sender.
    /// The buffer has room for any that a peer sends.
    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)>;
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
