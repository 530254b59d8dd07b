//! Real `thorp peer` processes, over UDP on loopback.

use std::{
    fs::{self, File},
    io::Write,
    net::{SocketAddr, UdpSocket},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::{network::Dice, party::PATIENCE};

/// A port is free between being found and being bound by its process, so these tests take turns.
static PORTS: Mutex<()> = Mutex::new(());

/// Where processes play. They are killed when it is dropped.
pub(crate) struct Room {
    folder: TempDir,
    pub(crate) addresses: Vec<SocketAddr>,
    /// It holds each port until its process starts.
    pub(crate) sockets: Vec<Option<UdpSocket>>,
    pub(crate) children: Vec<Child>,
    began: Instant,
    _turn: MutexGuard<'static, ()>,
}

impl Room {
    pub(crate) fn new(places: usize) -> Self {
        let turn = PORTS.lock().unwrap_or_else(PoisonError::into_inner);
        let sockets = Vec::from_iter((0..places).map(|_| UdpSocket::bind("127.0.0.1:0").ok()));
        Self {
            folder: tempfile::tempdir().unwrap(),
            addresses: sockets
                .iter()
                .map(|own| own.as_ref().unwrap().local_addr().unwrap())
                .collect(),
            sockets,
            children: Vec::new(),
            began: Instant::now(),
            _turn: turn,
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn thorp(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_thorp"));
        command.args(line.split_whitespace()).current_dir(self.folder.path());
        command
    }

    pub(crate) fn output(&self, line: &str) -> (i32, String) {
        let output = self.thorp(line).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), text)
    }

    /// Starts a process at the next place, and waits until it listens.
    pub(crate) fn start(&mut self, flags: &str) {
        let nth = self.children.len();
        self.sockets[nth] = None;
        self.spawn(&format!("{flags} --listen {}", self.addresses[nth]));
        self.wait_to_hear(nth, "listening");
    }

    /// Starts a process at no place, and gives its number.
    pub(crate) fn spawn(&mut self, flags: &str) -> usize {
        let (nth, mut command) = (self.children.len(), self.thorp(&format!("peer {flags}")));
        let file = |name: String| File::create(self.path(&name)).unwrap();
        command.stdin(Stdio::piped()).stdout(file(format!("{nth}.out")));
        command.stderr(file(format!("{nth}.err")));
        self.children.push(command.spawn().unwrap());
        nth
    }

    pub(crate) fn start_player(&mut self, of: usize, flags: &str) {
        let nth = self.children.len();
        let others = (0..of).filter(|&other| other != nth);
        let peers: String =
            others.map(|own| format!(" --peer {own}={}", self.addresses[own])).collect();
        self.start(&format!("{flags} --player {nth}{peers}"));
    }

    pub(crate) fn type_in(&mut self, nth: usize, lines: &str) {
        writeln!(self.children[nth].stdin.as_ref().unwrap(), "{lines}").unwrap();
    }

    pub(crate) fn nap(&self) {
        let logs = (0..self.children.len()).map(|nth| self.read(&format!("{nth}.err")));
        assert!(self.began.elapsed() < PATIENCE, "it hangs: {:#?}", Vec::from_iter(logs));
        thread::sleep(Duration::from_millis(5));
    }

    pub(crate) fn wait_to_hear(&mut self, nth: usize, words: &str) {
        loop {
            let has_ended = self.children[nth].try_wait().unwrap().is_some();
            let log = self.read(&format!("{nth}.err"));
            if log.contains(words) {
                return;
            }
            assert!(!has_ended, "no `{words}` in: {log}");
            self.nap();
        }
    }

    /// Its status, its output and its messages.
    pub(crate) fn end_of(&mut self, nth: usize) -> (i32, String, String) {
        while self.children[nth].try_wait().unwrap().is_none() {
            self.nap();
        }
        let status = self.children[nth].wait().unwrap().code().unwrap();
        (status, self.read(&format!("{nth}.out")), self.read(&format!("{nth}.err")))
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        for child in &mut self.children {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

pub(crate) fn hash_in(text: &str) -> &str {
    &text.split_once("\nHash: ").unwrap_or_else(|| panic!("{text}")).1[..8]
}

/// Random bytes, most of which begin as a peer's datagrams do.
pub(crate) fn send_junk(socket: &UdpSocket, to: &[SocketAddr], dice: &mut Dice) {
    for (&to, len) in to.iter().flat_map(|to| [0, 1, 9, 48, 300, 9000].map(|len| (to, len))) {
        let start = [&b"THRN\x03"[..], b"THRO\x03", b"\0", b""][dice.below(4) as usize];
        let junk = start.iter().copied().chain((0..len).map(|_| dice.below(256) as u8));
        socket.send_to(&Vec::from_iter(junk), to).unwrap();
    }
}
