//! What all our GGRS sessions share.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use ggrs::{
    GgrsEvent, InputStatus, Message, NetworkStats, NonBlockingSocket, PredictDefault,
    SessionBuilder,
};

use crate::net::input::{Input, Turn};

/// GGRS carries and predicts inputs. The world is not its state, since every input has a hash in
/// it and so differs from its prediction, while the world goes back only for a command.
#[derive(Debug)]
pub(super) struct Ggrs;

impl ggrs::Config for Ggrs {
    type Input = Input;
    // Repeating the last input would give its commands again.
    type InputPredictor = PredictDefault;
    type State = ();
    type Address = SocketAddr;
}

pub(super) const CHECKED: &str = "the seats were checked when the peer started";

/// GGRS must never drop a player itself: those who remain would not agree on its last input.
const NEVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

pub(super) fn builder(seats: usize, window: usize) -> SessionBuilder<Ggrs> {
    SessionBuilder::new()
        .with_num_players(seats)
        .expect(CHECKED)
        .with_max_prediction_window(window)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER)
}

pub(super) fn turn_of(inputs: Vec<(Input, InputStatus)>) -> Turn {
    std::array::from_fn(|seat| inputs.get(seat).map_or_else(Input::absent, |&(input, _)| input))
}

/// How many round trips of a handshake these events report. Nothing else in them is of use.
pub(super) fn handshakes_in(events: impl Iterator<Item = GgrsEvent<Ggrs>>) -> u64 {
    let is_handshake = |event: &GgrsEvent<Ggrs>| {
        matches!(event, GgrsEvent::Synchronizing { .. } | GgrsEvent::Synchronized { .. })
    };
    events.filter(is_handshake).count() as u64
}

pub(super) fn ping_of(stats: Result<NetworkStats, ggrs::GgrsError>) -> Option<Duration> {
    Some(Duration::from_millis(stats.ok()?.ping.try_into().ok()?))
}

type Letters = Vec<(SocketAddr, Message)>;

/// A session's socket. GGRS owns one handle to it, and we the other.
#[derive(Clone, Default)]
pub(super) struct Mailbox(Arc<Mutex<Trays>>);

#[derive(Default)]
struct Trays {
    arrived: Letters,
    to_send: Letters,
}

impl Mailbox {
    pub(super) fn deliver(&self, from: SocketAddr, message: Message) {
        self.trays().arrived.push((from, message));
    }

    pub(super) fn collect(&self) -> Letters {
        std::mem::take(&mut self.trays().to_send)
    }

    fn trays(&self) -> MutexGuard<'_, Trays> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<SocketAddr> for Mailbox {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.trays().to_send.push((*to, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Letters {
        std::mem::take(&mut self.trays().arrived)
    }
}
