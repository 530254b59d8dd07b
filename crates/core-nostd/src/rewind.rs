//! Going back in time without allocating: a ring of keyframes and a ring of commands.

use core::fmt;

use crate::{
    BufferTooSmall, Command, Issuer, Policy, Refusal, Sink, Storage, Thing, Tick, Ticks, World,
    wire::plain_data,
};

/// One place in a [`Rewind`]'s log of commands.
#[derive(Clone, Copy, Debug)]
pub struct Logged {
    tick: Tick,
    issuer: Issuer,
    /// The encoding, since no command is all zeros, and a `static` log should take no flash.
    command: [u8; Command::BYTES],
}

impl Logged {
    /// To fill a log with: `[Logged::EMPTY; 64]`.
    pub const EMPTY: Self =
        Self { tick: Tick(0), issuer: Issuer::Admin, command: [0; Command::BYTES] };
}

plain_data! {
    /// The tick is not among those that can be gone to.
    #[non_exhaustive]
    pub struct OutOfReach {
        /// The first that can.
        pub earliest: Tick,
        /// The last that can.
        pub latest: Tick,
    }
}

impl fmt::Display for OutOfReach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "only the ticks from {} to {} can be gone to", self.earliest, self.latest)
    }
}

impl core::error::Error for OutOfReach {}

/// Which places of a ring are in use, oldest first.
#[derive(Clone, Copy)]
struct Ring {
    places: usize,
    oldest: usize,
    len: usize,
}

impl Ring {
    fn new(places: usize) -> Self {
        Self { places, oldest: 0, len: 0 }
    }

    fn is_full(self) -> bool {
        self.len == self.places
    }

    fn place(self, nth: usize) -> usize {
        (self.oldest + nth) % self.places.max(1)
    }

    fn push(&mut self) -> usize {
        self.len += 1;
        self.place(self.len - 1)
    }

    fn drop_oldest(&mut self) {
        (self.oldest, self.len) = (self.place(1), self.len - 1);
    }
}

/// The recent past of one world, in memory that you give.
///
/// Give the world its commands and steps through this, and no other way. It keeps a keyframe each
/// `interval` and every command since the oldest one. When either ring is full, the oldest
/// keyframe goes.
///
/// A world that has gone back stands before the commands of its tick. Stepping plays them again,
/// and a new command makes it forget them and all that followed.
///
/// ```
/// use thorp_core::*;
///
/// let (mut world, time) = (StaticWorld::<1, 0, 0>::new(), TickRate::new(10));
/// let mut build = world.build(Setup::new(time, Limits::new(1, 0, 0)))?;
/// let kind = build.kind(Kind::new(time).with(Part::Energy))?;
/// build.agent(Point::new(1, 1), AgentSpec::new(kind))?;
///
/// let (mut keyframes, mut log) = ([0; 4096], [Logged::EMPTY; 16]);
/// let mut rewind = Rewind::new(&world, &mut keyframes, &mut log, Ticks(20))?;
/// let mut hashes = vec![world.hash()];
/// for _ in 0..100 {
///     rewind.step(&mut world, &mut ());
///     hashes.push(world.hash());
/// }
///
/// assert!(rewind.earliest() <= Tick(55));
/// rewind.go_to(&mut world, Tick(55))?;
/// assert_eq!(world.hash(), hashes[55]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Rewind<'m> {
    memory: &'m mut [u8],
    slot_len: usize,
    /// They are `interval` apart, from `first_keyframe` on. With none, the past is lost.
    keyframes: Ring,
    first_keyframe: Tick,
    interval: u64,
    log: &'m mut [Logged],
    commands: Ring,
    latest: Tick,
}

impl<'m> Rewind<'m> {
    /// Starts keeping the past of `world`, from the tick that it stands at.
    ///
    /// Each keyframe takes [`View::longest_snapshot_len`](crate::View::longest_snapshot_len) of
    /// `keyframes`, which must have room for one. With N of them it reaches back at least N - 1
    /// intervals, as long as `log` holds the commands of that time. An interval of 0 counts as 1.
    pub fn new<S: Storage, P: Policy>(
        world: &World<S, P>,
        keyframes: &'m mut [u8],
        log: &'m mut [Logged],
        interval: Ticks,
    ) -> Result<Self, BufferTooSmall> {
        let needed = world.view().longest_snapshot_len();
        let slot_len = usize::try_from(needed).ok().filter(|&len| len <= keyframes.len());
        let slot_len = slot_len.ok_or(BufferTooSmall { needed })?;
        let mut rewind = Self {
            keyframes: Ring::new(keyframes.len() / slot_len),
            memory: keyframes,
            slot_len,
            first_keyframe: world.tick(),
            interval: interval.0.max(1).into(),
            commands: Ring::new(log.len()),
            log,
            latest: world.tick(),
        };
        rewind.add_keyframe(world);
        Ok(rewind)
    }

    /// The first tick that it can go to.
    pub fn earliest(&self) -> Tick {
        if self.keyframes.len > 0 { self.first_keyframe } else { self.latest }
    }

    /// The last tick that it can go to.
    pub fn latest(&self) -> Tick {
        self.latest
    }

    /// [`World::apply`]. In the past, a command that is accepted makes it forget the future, and
    /// one that is refused leaves no trace.
    pub fn apply<S: Storage, P: Policy>(
        &mut self,
        world: &mut World<S, P>,
        issuer: Issuer,
        command: Command,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        let outcome = world.apply(issuer, command, events);
        if outcome.is_err() && world.tick() != self.latest {
            return outcome;
        }
        self.forget_future(world);
        while self.commands.is_full() && self.keyframes.len > 0 {
            self.drop_oldest_keyframe();
        }
        if self.keyframes.len > 0 {
            self.log[self.commands.push()] =
                Logged { tick: self.latest, issuer, command: command.to_bytes() };
        }
        outcome
    }

    /// [`World::step`]. In the past, it first gives the commands that this tick had.
    pub fn step<S: Storage, P: Policy>(&mut self, world: &mut World<S, P>, events: &mut impl Sink) {
        if world.tick() != self.latest {
            return self.replay_step(world, events);
        }
        world.step(events);
        self.latest = world.tick();
        if self.keyframes.len == 0
            || self.offset(self.latest) >= self.keyframes.len as u64 * self.interval
        {
            self.add_keyframe(world);
        }
    }

    /// Takes the world to any tick from [`Self::earliest`] to [`Self::latest`]. It gives no events.
    pub fn go_to<S: Storage, P: Policy>(
        &mut self,
        world: &mut World<S, P>,
        tick: Tick,
    ) -> Result<(), OutOfReach> {
        let out_of_reach = OutOfReach { earliest: self.earliest(), latest: self.latest };
        let (from, to) = (self.offset(world.tick()), self.offset(tick));
        if to > self.offset(self.latest) {
            return Err(out_of_reach);
        }
        let nth = to / self.interval;
        if !(nth * self.interval..=to).contains(&from) {
            let slot = self.keyframes.place(nth as usize) * self.slot_len;
            world.load(&self.memory[slot..slot + self.slot_len]).map_err(|_| out_of_reach)?;
            self.catch_up_if_latest(world, &mut ());
        }
        for _ in self.offset(world.tick())..to {
            self.replay_step(world, &mut ());
        }
        Ok(())
    }

    /// Takes the world one tick back.
    pub fn step_back<S: Storage, P: Policy>(
        &mut self,
        world: &mut World<S, P>,
    ) -> Result<(), OutOfReach> {
        self.go_to(world, Tick(world.tick().0.wrapping_sub(1)))
    }

    /// Makes the tick that the world stands at the latest, so that it goes on from there afresh.
    pub fn forget_future<S: Storage, P: Policy>(&mut self, world: &World<S, P>) {
        let now = world.tick();
        if now != self.latest {
            self.commands.len = self.first_command_from(now);
            self.keyframes.len = self
                .keyframes
                .len
                .min((self.offset(now) / self.interval).saturating_add(1) as usize);
            self.latest = now;
        }
    }

    /// Ticks count from the earliest, since their numbers may wrap.
    fn offset(&self, tick: Tick) -> u64 {
        tick.0.wrapping_sub(self.earliest().0)
    }

    fn logged(&self, nth: usize) -> &Logged {
        &self.log[self.commands.place(nth)]
    }

    /// How many logged commands came before `tick`.
    fn first_command_from(&self, tick: Tick) -> usize {
        let (mut low, mut high) = (0, self.commands.len);
        while low < high {
            let middle = low.midpoint(high);
            if self.offset(self.logged(middle).tick) < self.offset(tick) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    fn replay_commands<S: Storage, P: Policy>(
        &self,
        world: &mut World<S, P>,
        events: &mut impl Sink,
    ) {
        let now = world.tick();
        let from_now =
            (self.first_command_from(now)..self.commands.len).map(|nth| self.logged(nth));
        for logged in from_now.take_while(|logged| logged.tick == now) {
            // One that is refused now was refused the first time too.
            let _ = Command::from_bytes(&logged.command)
                .and_then(|command| world.apply(logged.issuer, command, events));
        }
    }

    fn replay_step<S: Storage, P: Policy>(&self, world: &mut World<S, P>, events: &mut impl Sink) {
        self.replay_commands(world, events);
        world.step(events);
        self.catch_up_if_latest(world, events);
    }

    /// At the latest tick the world is as it was left, with the commands that it had been given.
    fn catch_up_if_latest<S: Storage, P: Policy>(
        &self,
        world: &mut World<S, P>,
        events: &mut impl Sink,
    ) {
        if world.tick() == self.latest {
            self.replay_commands(world, events);
        }
    }

    fn add_keyframe<S: Storage, P: Policy>(&mut self, world: &World<S, P>) {
        if self.keyframes.is_full() {
            self.drop_oldest_keyframe();
        }
        if self.keyframes.len == 0 {
            self.first_keyframe = world.tick();
        }
        let slot = self.keyframes.push() * self.slot_len;
        // Only another world than the one that it was made for is too large.
        if world.view().save_into(&mut self.memory[slot..slot + self.slot_len]).is_err() {
            (self.keyframes.len, self.commands.len) = (0, 0);
        }
    }

    fn drop_oldest_keyframe(&mut self) {
        let next = Tick(self.first_keyframe.0.wrapping_add(self.interval));
        let stale =
            if self.keyframes.len > 1 { self.first_command_from(next) } else { self.commands.len };
        (0..stale).for_each(|_| self.commands.drop_oldest());
        self.keyframes.drop_oldest();
        self.first_keyframe = next;
    }
}
