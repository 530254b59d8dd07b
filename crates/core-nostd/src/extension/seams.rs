//! The seams: each place where the core asks a world's extensions. Those about walking are the
//! [`Ways`](crate::movement::Ways), those about each store the [`Workplaces`](crate::goods::Workplaces),
//! and those about an agent's decisions [`Prudence`].

use core::marker::PhantomData;

use super::{AnyColumns, Extension, ExtensionCommand, ExtensionInvariant, ExtensionKey, Holder};
use crate::{
    Command, Invariant, Issuer, ItemId, Reason, Refusal, Setup, Table, Thing, Value, View,
    Violation,
    conduct::Prudence,
    goods::Change,
    state::{Access, Share, Shared, Sim, Site, State},
};

/// A world, for reading.
pub(crate) type Reader<'a> = State<Shared<'a>>;

/// The rules of an extension. What it leaves out stays as the core has it. Where several answer the
/// same question, each is given the answer of those before it in the list.
pub(crate) trait Behaviour {
    type Command: TryFrom<ExtensionCommand>;
    type Key: TryFrom<ExtensionKey>;

    const PRUDENCE: Option<&'static dyn Prudence> = None;

    /// Gives a new world its default rules. Its columns are blank until then.
    fn start(_: &mut Sim<'_>, _: &Setup) {}

    /// Fills its derived columns for a state that was just read, before the core fills its own.
    fn derive(_: &mut Sim<'_>) -> Result<(), Violation> {
        Ok(())
    }

    /// Comes before the core's stages.
    fn begin_tick(_: &mut Sim<'_>) {}

    /// Comes between the jobs stage and the movement stage.
    fn after_jobs(_: &mut Sim<'_>) {}

    /// May refuse a command, or do its own part of one that the core will not refuse.
    fn before_command(_: &mut Sim<'_>, _: Command) -> Result<(), Refusal> {
        Ok(())
    }

    /// The core has checked the issuer's authority, and wakes the agent that the command names.
    fn obey(_: &mut Sim<'_>, _: Issuer, _: Self::Command) -> Result<Option<Thing>, Refusal> {
        Err(Refusal::Garbled)
    }

    fn rule(_: &Reader<'_>, _: Self::Key) -> Result<Value, Refusal> {
        Err(Refusal::Garbled)
    }

    /// The value is within the key's domain. The core then steers and wakes every agent afresh.
    fn set_rule(_: &mut Sim<'_>, _: Self::Key, _: Value) -> Result<(), Refusal> {
        Err(Refusal::Garbled)
    }

    /// Its invariants, which a loaded world must pass too. The core's ids are known to be sound.
    fn check(state: &Reader<'_>) -> Result<(), Violation>;

    /// Answers a request for work in the core's place, or else says no.
    /// See [`Sim::set_extension_errand`].
    fn assign(_: &mut Sim<'_>, _agent: usize) -> bool {
        false
    }

    /// Where [`Self::assign`] would send the agent, given where the core would.
    fn next_site(_: &Reader<'_>, _agent: usize, site: Option<Site>) -> Option<Site> {
        site
    }

    /// A tick of an agent who stands where the extension's errand leads.
    fn work(_: &mut Sim<'_>, _agent: usize) {}

    /// This and the next two are asked only of the economy; see `goods/workplaces.rs`.
    fn changed(_: &mut Sim<'_>, _: Change) {}

    fn is_target_met(_: &Reader<'_>, _agent: usize, _: ItemId) -> bool {
        false
    }

    fn store_for_load(_: &Reader<'_>, _agent: usize) -> Option<usize> {
        None
    }

    /// Why the agent does what it does, given what the core would say.
    fn explain(_: &Reader<'_>, _agent: usize, reason: Reason) -> Reason {
        reason
    }
}

/// A [`Behaviour`] as plain functions, so that the core is compiled once.
pub(crate) struct Seams {
    share: Share,
    pub(crate) prudence: Option<&'static dyn Prudence>,
    pub(crate) start: fn(&mut Sim<'_>, &Setup),
    derive: fn(&mut Sim<'_>) -> Result<(), Violation>,
    pub(crate) begin_tick: fn(&mut Sim<'_>),
    pub(crate) after_jobs: fn(&mut Sim<'_>),
    before_command: fn(&mut Sim<'_>, Command) -> Result<(), Refusal>,
    obey: fn(&mut Sim<'_>, Issuer, ExtensionCommand) -> Result<Option<Thing>, Refusal>,
    rule: fn(&Reader<'_>, ExtensionKey) -> Result<Value, Refusal>,
    set_rule: fn(&mut Sim<'_>, ExtensionKey, Value) -> Result<(), Refusal>,
    check: fn(&Reader<'_>) -> Result<(), Violation>,
    pub(crate) assign: fn(&mut Sim<'_>, usize) -> bool,
    pub(crate) next_site: fn(&Reader<'_>, usize, Option<Site>) -> Option<Site>,
    pub(crate) work: fn(&mut Sim<'_>, usize),
    pub(crate) changed: fn(&mut Sim<'_>, Change),
    pub(crate) is_target_met: fn(&Reader<'_>, usize, ItemId) -> bool,
    pub(crate) store_for_load: fn(&Reader<'_>, usize) -> Option<usize>,
    pub(crate) explain: fn(&Reader<'_>, usize, Reason) -> Reason,
}

impl Seams {
    pub(crate) const fn of<B: Behaviour>() -> Self {
        fn own<T: TryFrom<Any>, Any>(any: Any) -> Result<T, Refusal> {
            any.try_into().map_err(|_| Refusal::Garbled)
        }
        Self {
            share: |sim| sim.share(),
            prudence: B::PRUDENCE,
            start: B::start,
            derive: B::derive,
            begin_tick: B::begin_tick,
            after_jobs: B::after_jobs,
            before_command: B::before_command,
            obey: |sim, issuer, command| B::obey(sim, issuer, own(command)?),
            rule: |state, key| B::rule(state, own(key)?),
            set_rule: |sim, key, value| B::set_rule(sim, own(key)?, value),
            check: B::check,
            assign: B::assign,
            next_site: B::next_site,
            work: B::work,
            changed: B::changed,
            is_target_met: B::is_target_met,
            store_for_load: B::store_for_load,
            explain: B::explain,
        }
    }

    pub(crate) fn reader<'a, A: Access>(&self, state: &'a State<A>) -> Reader<'a> {
        A::shared(state, self.share)
    }
}

impl<A: Access> State<A> {
    /// `None` unless the world has the extension, whatever its storage has room for.
    pub(crate) fn holder(&self, extension: Extension) -> Option<&dyn Holder> {
        self.header.extensions.has(extension).then(|| self.extensions.holder(extension))?
    }

    pub(crate) fn holders(&self) -> impl Iterator<Item = &dyn Holder> {
        Extension::ALL.iter().filter_map(|&extension| self.holder(extension))
    }

    pub(crate) fn columns_of(&self, extension: Extension) -> AnyColumns<Shared<'_>> {
        self.holder(extension).map_or(AnyColumns::None(PhantomData), Holder::columns)
    }

    pub(crate) fn seams(&self, extension: Extension) -> Result<&'static Seams, Refusal> {
        self.holder(extension).map(Holder::seams).ok_or(Refusal::NoExtension(extension))
    }

    /// Passes the core's `answer` through each of the world's extensions.
    #[inline]
    pub(crate) fn ask_extensions<T>(
        &self,
        answer: T,
        ask: impl Fn(&Seams, &Reader<'_>, T) -> T,
    ) -> T {
        let seams = self.holders().map(Holder::seams);
        seams.fold(answer, |answer, seams| ask(seams, &seams.reader(self), answer))
    }

    pub(crate) fn extension_rule(&self, key: ExtensionKey) -> Result<Value, Refusal> {
        let seams = self.seams(key.extension())?;
        (seams.rule)(&seams.reader(self), key)
    }

    pub(crate) fn check_extensions(&self) -> Result<(), Violation> {
        self.ask_extensions(Ok(()), |seams, state, sound| sound.and_then(|()| (seams.check)(state)))
    }
}

impl Sim<'_> {
    pub(crate) fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder> {
        self.header.extensions.has(extension).then(|| self.extensions.holder_mut(extension))?
    }

    /// Lets each of the world's extensions act, until one says that it has.
    #[inline]
    pub(crate) fn offer_to_extensions(
        &mut self,
        mut act: impl FnMut(&Seams, &mut Self) -> bool,
    ) -> bool {
        Extension::ALL
            .iter()
            .any(|&extension| self.seams(extension).is_ok_and(|seams| act(seams, self)))
    }

    /// Lets each of the world's extensions act.
    #[inline]
    pub(crate) fn each_extension(&mut self, mut act: impl FnMut(&Seams, &mut Self)) {
        self.offer_to_extensions(|seams, sim| {
            act(seams, sim);
            false
        });
    }

    pub(crate) fn derive_extensions(&mut self) -> Result<(), Violation> {
        let mut outcome = Ok(());
        self.each_extension(|seams, sim| outcome = outcome.and_then(|()| (seams.derive)(sim)));
        outcome
    }

    pub(crate) fn show_to_extensions(&mut self, command: Command) -> Result<(), Refusal> {
        let mut outcome = Ok(());
        self.each_extension(|seams, sim| {
            outcome = outcome.and_then(|()| (seams.before_command)(sim, command))
        });
        outcome
    }

    pub(crate) fn obey_extension(
        &mut self,
        issuer: Issuer,
        command: ExtensionCommand,
    ) -> Result<Option<Thing>, Refusal> {
        (self.seams(command.extension())?.obey)(self, issuer, command)
    }

    pub(crate) fn set_extension_rule(
        &mut self,
        key: ExtensionKey,
        value: Value,
    ) -> Result<(), Refusal> {
        (self.seams(key.extension())?.set_rule)(self, key, value)
    }

    /// Blanks the extensions' cells of a thing that has been removed.
    pub(crate) fn blank_in_extensions(&mut self, table: Table, row: usize) {
        for &extension in Extension::ALL {
            let shape = self.header.shape();
            self.holder_mut(extension).into_iter().for_each(|it| it.blank_row(table, row, &shape));
        }
    }
}

impl Violation {
    /// That of an extension's invariant.
    pub(crate) fn in_extension(
        invariant: impl Into<ExtensionInvariant>,
        thing: Option<Thing>,
    ) -> Self {
        Self { thing, of_extension: Some(invariant.into()), ..Invariant::Extension.into() }
    }
}

impl View<'_> {
    /// The extensions that it was built with.
    pub fn extensions(&self) -> impl Iterator<Item = Extension> + Clone + use<> {
        self.state.header.extensions.present()
    }
}
