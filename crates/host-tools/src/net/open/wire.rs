//! A transport whose type of address is hidden, so that an open game is compiled once for all of them.

use std::{
    any::Any,
    io,
    marker::PhantomData,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    sync::Arc,
};

use crate::net::{
    Transport,
    transport::{MOST_BYTES_RECEIVED, MOST_DATAGRAMS_AT_ONCE},
};

#[derive(Clone)]
pub(super) struct Address {
    value: Arc<dyn Any + Send + Sync>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl Address {
    pub(super) fn new<A: PartialEq + Send + Sync + 'static>(value: A) -> Self {
        Self { value: Arc::new(value), equals: |a, b| a.downcast_ref::<A>() == b.downcast_ref() }
    }

    pub(super) fn socket(&self) -> Option<SocketAddr> {
        self.value.downcast_ref().copied()
    }

    /// A program that is started again may get another port.
    pub(super) fn is_same_machine(&self, other: &Self) -> bool {
        self.socket().zip(other.socket()).map_or(self == other, |(a, b)| a.ip() == b.ip())
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(&*self.value, &*other.value)
    }
}

struct Erased<T, A>(T, PhantomData<A>);

impl<A: Clone + PartialEq + Send + Sync + 'static, T: Transport<A>> Transport<Address>
    for Erased<T, A>
{
    fn send(&mut self, datagram: &[u8], to: Address) {
        if let Some(to) = to.value.downcast_ref::<A>() {
            self.0.send(datagram, to.clone());
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, Address)> {
        self.0.receive(buffer).map(|(len, from)| (len, Address::new(from)))
    }
}

pub(in crate::net) struct Wire {
    transport: Box<dyn Transport<Address>>,
    buffer: Vec<u8>,
}

impl Wire {
    pub(in crate::net) fn new<A: Clone + PartialEq + Send + Sync + 'static>(
        transport: impl Transport<A> + 'static,
    ) -> Self {
        Self {
            transport: Box::new(Erased(transport, PhantomData)),
            buffer: vec![0; MOST_BYTES_RECEIVED],
        }
    }

    pub(super) fn send(&mut self, datagram: &[u8], to: &Address) {
        self.transport.send(datagram, to.clone());
    }

    /// Gives `take` each datagram that has arrived, and sends back what that answers.
    pub(super) fn receive(&mut self, mut take: impl FnMut(&[u8], &Address) -> Option<Vec<u8>>) {
        for _ in 0..MOST_DATAGRAMS_AT_ONCE {
            let Some((len, from)) = self.transport.receive(&mut self.buffer) else { break };
            if let Some(answer) = take(self.buffer.get(..len).unwrap_or_default(), &from) {
                self.transport.send(&answer, from);
            }
        }
    }
}

/// A socket for each address of a host, which hears that address alone and so listens to nobody.
pub(super) struct Outgoing(Vec<(SocketAddr, UdpSocket)>);

impl Outgoing {
    /// It fails only if none can be reached, since a name may have an IPv6 address on a machine without IPv6.
    pub(super) fn to(hosts: &[SocketAddr]) -> io::Result<Self> {
        let connect = |&host: &SocketAddr| {
            let own: IpAddr = match host {
                SocketAddr::V4(_) if host.ip().is_loopback() => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) if host.ip().is_loopback() => Ipv6Addr::LOCALHOST.into(),
                SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
                SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
            };
            let socket = UdpSocket::bind((own, 0))?;
            socket.connect(host)?;
            socket.set_nonblocking(true).map(|()| (host, socket))
        };
        let (working, failed): (Vec<_>, Vec<_>) =
            hosts.iter().map(connect).partition(Result::is_ok);
        (if working.is_empty() { failed } else { working })
            .into_iter()
            .collect::<io::Result<_>>()
            .map(Self)
    }
}

impl Transport for Outgoing {
    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        if let Some((_, socket)) = self.0.iter().find(|&&(host, _)| host == to) {
            // A network that is down for a moment is a loss like any other.
            let _ = socket.send(datagram);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.0.iter().find_map(|(host, socket)| Some((socket.recv(buffer).ok()?, *host)))
    }
}
