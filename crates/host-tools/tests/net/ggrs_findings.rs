//! What bare GGRS does that our use of it is built around. If one of these fails after an update,
//! something of ours may no longer be needed. `sync_test.rs` has the finding about its sync test.

use std::{
    collections::{BTreeMap, HashSet},
    env, fs,
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{Arc, Mutex},
};

use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, InputPredictor, InputStatus, Message,
    NonBlockingSocket, P2PSession, PlayerType, PredictDefault, PredictRepeatLast, SessionBuilder,
    SessionState,
};

/// An input of `None` is narrower than any other.
type Input = Option<u32>;

trait Predictor: InputPredictor<Input> + 'static {}

impl<P: InputPredictor<Input> + 'static> Predictor for P {}

struct Bare<P = PredictDefault>(PhantomData<fn() -> P>);

impl<P: Predictor> Config for Bare<P> {
    type Input = Input;
    type InputPredictor = P;
    type State = ();
    type Address = usize;
}

/// Delivers at once, unless the way is cut.
#[derive(Clone, Default)]
struct Hub(Arc<Mutex<Wires>>);

#[derive(Default)]
struct Wires {
    letters: BTreeMap<usize, Vec<(usize, Message)>>,
    cut: HashSet<(usize, usize)>,
}

struct Socket(Hub, usize);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let mut wires = self.0.0.lock().unwrap();
        if !wires.cut.contains(&(self.1, to)) {
            wires.letters.entry(to).or_default().push((self.1, message.clone()));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        self.0.0.lock().unwrap().letters.remove(&self.1).unwrap_or_default()
    }
}

impl Hub {
    fn cut(&self, ways: &[(usize, usize)]) {
        self.0.lock().unwrap().cut = ways.iter().copied().collect();
    }
}

struct Side<P: Predictor = PredictDefault> {
    session: P2PSession<Bare<P>>,
    seat: usize,
    /// Each frame as it was played last.
    frames: Vec<Vec<(Input, InputStatus)>>,
    saves: usize,
}

fn builder<P: Predictor>(count: usize, window: usize) -> SessionBuilder<Bare<P>> {
    let builder = SessionBuilder::new().with_num_players(count).unwrap();
    builder.with_max_prediction_window(window).with_disconnect_timeout(crate::party::PATIENCE)
}

/// Players who are yet to synchronise.
fn seats<P: Predictor>(
    hub: &Hub,
    count: usize,
    builder: impl Fn(usize) -> SessionBuilder<Bare<P>>,
) -> Vec<Side<P>> {
    let side = |seat| {
        let place =
            |other| if other == seat { PlayerType::Local } else { PlayerType::Remote(other) };
        let all =
            (0..count).try_fold(builder(seat), |all, other| all.add_player(place(other), other));
        let session = all.unwrap().start_p2p_session(Socket(hub.clone(), seat)).unwrap();
        Side { session, seat, frames: Vec::new(), saves: 0 }
    };
    (0..count).map(side).collect()
}

fn synchronise<P: Predictor>(sides: &mut [Side<P>], mut also: impl FnMut()) {
    for _ in 0..20 {
        sides.iter_mut().for_each(|side| side.session.poll_remote_clients());
        also();
    }
    assert!(sides.iter().all(|side| side.session.current_state() == SessionState::Running));
}

fn game<P: Predictor>(count: usize, window: usize) -> (Hub, Vec<Side<P>>) {
    let hub = Hub::default();
    let mut sides = seats(&hub, count, |_| builder(count, window));
    synchronise(&mut sides, || ());
    (hub, sides)
}

impl<P: Predictor> Side<P> {
    /// No two sides ever have the same checksum.
    fn give(&mut self, input: Input) {
        self.session.add_local_input(self.seat, input).unwrap();
        for request in self.session.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    self.saves += 1;
                    cell.save(frame, None, Some(self.seat as u128));
                }
                GgrsRequest::LoadGameState { frame, .. } => self.frames.truncate(frame as usize),
                GgrsRequest::AdvanceFrame { inputs } => self.frames.push(inputs),
            }
        }
    }

    fn inputs_of(&self, seat: usize) -> Vec<u32> {
        self.frames.iter().filter_map(|frame| frame[seat].0).collect()
    }
}

fn idle<P: Predictor>(sides: &mut [Side<P>], frames: usize) {
    (0..frames).for_each(|_| sides.iter_mut().for_each(|side| side.give(None)));
}

#[test]
fn with_no_window_it_never_saves_and_so_detects_no_desync() {
    let detects = |window| {
        let detection = DesyncDetection::On { interval: 1 };
        let builder = |_| builder(2, window).with_desync_detection_mode(detection);
        let mut sides: Vec<Side> = seats(&Hub::default(), 2, builder);
        synchronise(&mut sides, || ());
        idle(&mut sides, 50);
        assert!(sides[0].frames.len() > 20);
        let saves = sides[0].saves > 0;
        (
            saves,
            sides[0].session.events().any(|own| matches!(own, GgrsEvent::DesyncDetected { .. })),
        )
    };
    assert_eq!([detects(0), detects(8)], [(false, false), (true, true)]);
}

#[test]
fn repeating_the_last_input_predicts_a_command_again() {
    fn predicted<P: Predictor>() -> Vec<u32> {
        let (_, mut sides) = game::<P>(2, 8);
        idle(&mut sides, 3);
        sides[1].give(Some(7));
        (0..3).for_each(|_| sides[0].give(None));
        sides[0].inputs_of(1)
    }
    assert_eq!(predicted::<PredictRepeatLast>(), [7, 7, 7]);
    assert_eq!(predicted::<PredictDefault>(), [7]);
}

#[test]
fn raising_the_input_delay_repeats_an_input_and_lowering_it_drops_some() {
    let (_, mut sides) = game::<PredictDefault>(2, 8);
    for value in 1..=9 {
        match value {
            3 => sides[1].session.set_input_delay(1, 2).unwrap(),
            6 => sides[1].session.set_input_delay(1, 0).unwrap(),
            _ => {}
        }
        sides[1].give(Some(value));
        sides[0].give(None);
    }
    idle(&mut sides, 5);
    assert_eq!(sides[0].inputs_of(1), [1, 2, 2, 2, 3, 4, 5, 8, 9]);
    assert!(sides[0].frames[..9].iter().all(|frame| frame[1].1 == InputStatus::Confirmed));
}

#[test]
fn in_a_stall_only_the_first_input_counts_and_ok_comes_with_no_advance() {
    for window in [0, 2] {
        let (_, mut sides) = game::<PredictDefault>(2, window);
        (0..window).for_each(|_| sides[0].give(None));
        (1..=3).for_each(|value| sides[0].give(Some(value)));
        assert_eq!(sides[0].frames.len(), window);
        idle(&mut sides, 10);
        assert_eq!([sides[0].inputs_of(0), sides[1].inputs_of(0)], [[1], [1]]);
    }
}

#[test]
fn one_message_repeats_all_unacknowledged_inputs() {
    let (hub, mut sides) = game::<PredictDefault>(2, 50);
    let mut dice = crate::network::Dice(1);
    (0..50).for_each(|_| sides[0].give(Some(dice.below(1 << 32) as u32)));
    let letters = &hub.0.lock().unwrap().letters[&1];
    let lengths = letters.iter().map(|(_, message)| postcard::to_allocvec(message).unwrap().len());
    assert!(lengths.max() > Some(50 * size_of::<u32>()));
}

/// Two players, and a spectator of the first with this window.
fn watched(window: usize) -> (Hub, Vec<Side>, impl FnMut() -> Vec<Vec<Input>>) {
    let hub = Hub::default();
    let mut sides = seats(&hub, 2, |seat| match seat {
        0 => builder(2, 8).add_player(PlayerType::Spectator(9), 2).unwrap(),
        _ => builder(2, 8),
    });
    let socket = Socket(hub.clone(), 9);
    let mut spectator = builder::<PredictDefault>(2, window).start_spectator_session(0, socket);
    synchronise(&mut sides, || spectator.poll_remote_clients());
    let watch = move || {
        let requests = std::iter::from_fn(|| spectator.advance_frame().ok()).flatten();
        let frame = |request| match request {
            GgrsRequest::AdvanceFrame { inputs } => inputs.into_iter().map(|own| own.0).collect(),
            _ => unreachable!("a spectator only advances"),
        };
        requests.map(frame).collect()
    };
    (hub, sides, watch)
}

#[test]
fn inputs_of_differing_widths_do_not_reach_a_spectator() {
    let seen = |other: Input| {
        let (_, mut sides, mut watch) = watched(8);
        for _ in 0..6 {
            sides[0].give(Some(5));
            sides[1].give(other);
        }
        assert_eq!(sides[1].inputs_of(0), [5; 6]);
        watch()
    };
    assert_eq!(seen(Some(6)), [[Some(5), Some(6)]; 5]);
    assert_eq!(seen(None), Vec::<Vec<Input>>::new());
}

#[test]
fn with_no_window_one_lost_receipt_stops_a_spectator_for_good() {
    let frames_seen = |window| {
        let (hub, mut sides, mut watch) = watched(window);
        let seen = (0..30).map(|frame| {
            hub.cut(if frame == 10 { &[(9, 0)] } else { &[] });
            idle(&mut sides, 1);
            watch().len()
        });
        seen.sum::<usize>()
    };
    assert_eq!([frames_seen(0), frames_seen(8)], [10, 29]);
}

#[test]
fn lost_receipts_for_over_two_windows_stop_a_spectator_for_good() {
    let frames_seen = |lost: usize| {
        let (hub, mut sides, mut watch) = watched(8);
        let seen = (0..60).map(|frame| {
            hub.cut(if (10..10 + lost).contains(&frame) { &[(9, 0)] } else { &[] });
            idle(&mut sides, 1);
            watch().len()
        });
        seen.sum::<usize>()
    };
    assert_eq!([frames_seen(16), frames_seen(17)], [59, 26]);
}

#[test]
fn a_disconnect_while_exactly_caught_up_panics() {
    let outcome = |frames_ahead| {
        let (_, mut sides) = game::<PredictDefault>(2, 8);
        idle(&mut sides, 5);
        (0..frames_ahead).for_each(|_| sides[0].give(None));
        sides[0].session.poll_remote_clients();
        sides[0].session.disconnect_player(1).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| sides[0].give(None))).err();
        panic.map(|panic| *panic.downcast::<String>().unwrap())
    };
    assert!(outcome(0).unwrap().starts_with("must load frame in the past"));
    assert_eq!(outcome(1), None);
}

#[test]
fn those_who_remain_do_not_agree_on_a_vanished_players_last_input() {
    let hub = Hub::default();
    let mut sides: Vec<Side> = seats(&hub, 3, |_| builder(3, 0).with_input_delay(2));
    synchronise(&mut sides, || ());
    idle(&mut sides, 10);
    hub.cut(&[(2, 0)]);
    for _ in 0..8 {
        sides[2].give(Some(7));
        idle(&mut sides[..2], 1);
    }
    sides.pop();
    idle(&mut sides, 5);
    sides.iter_mut().for_each(|side| side.session.disconnect_player(2).unwrap());
    idle(&mut sides, 10);
    assert!(sides.iter().all(|side| side.frames.len() > 15));
    assert!(sides[0].inputs_of(2).is_empty() && sides[1].inputs_of(2).contains(&7));
}

/// It is read in the source, since trying it would listen beyond loopback.
#[test]
fn its_own_socket_binds_all_interfaces() {
    let lock = include_str!("../../../../Cargo.lock");
    let version = lock.split("name = \"ggrs\"").nth(1).unwrap().split('"').nth(1).unwrap();
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.unwrap_or_else(|| env::home_dir().unwrap().join(".cargo"));
    let file = format!("ggrs-{version}/src/network/udp_socket.rs");
    let mut registries = fs::read_dir(home.join("registry/src")).unwrap().flatten();
    let source =
        registries.find_map(|own| fs::read_to_string(own.path().join(&file)).ok()).unwrap();
    assert_eq!(source.matches("UdpSocket::bind(").count(), 1);
    assert!(source.contains("SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), port)"));
}
