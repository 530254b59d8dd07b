//! The viewer as what makes time pass in `bevy_thorp`, so that its timeline is the game's own.

use bevy_thorp::{Driver, Elapsed, Start};
use thorp_core::{Command, Event, Issuer, Tick};
use thorp_tools::{
    Run,
    net::{NotSent, Peer},
};

use crate::{Viewer, session::Session};

pub(super) fn start(start: Start) -> Box<dyn Driver> {
    Box::new(Viewer::over_a_game(match start {
        Start::Run(run) => Session::of_run(*run),
        Start::Peer(peer) => Session::of_game(*peer),
    }))
}

impl Driver for Viewer {
    fn run(&self) -> &Run {
        self.run()
    }

    fn peer(&self) -> Option<&Peer> {
        self.session.peer.as_ref()
    }

    fn peer_mut(&mut self) -> Option<&mut Peer> {
        self.session.peer.as_mut()
    }

    fn tick_fraction(&self) -> f32 {
        1.0 - self.session.pace.lag() as f32
    }

    fn send(&mut self, issuer: Issuer, command: Command) -> Result<(), NotSent> {
        match &mut self.session.peer {
            Some(peer) => return peer.send(issuer, command),
            None => self.session.apply(issuer, command),
        }
        Ok(())
    }

    fn advance(
        &mut self,
        elapsed: Elapsed,
        events: &mut Vec<Event>,
        on_tick: &mut dyn FnMut(&Run),
    ) {
        self.pass_time(elapsed.in_game, elapsed.real, events, on_tick);
    }

    fn go_to(&mut self, tick: Tick) -> Result<(), String> {
        self.session.rewind_to(tick)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::{
        prelude::*,
        time::{TimePlugin, TimeUpdateStrategy},
    };
    use bevy_thorp::{DriverMaker, Thorp, ThorpCommand, ThorpEvent, ThorpPlugin};
    use thorp_core::{AgentId, Command, Point, StateHash, Tick};
    use thorp_tools::Scenario;

    use super::*;

    /// The events of a game with orders, a refusal and two rewinds, and its hash after each frame.
    fn play(maker: DriverMaker) -> (Vec<ThorpEvent>, Vec<StateHash>) {
        let run = Scenario::open("village", &[]).unwrap().start();
        let ada = run.names().agent("ada").unwrap();
        let mut app = App::new();
        app.insert_resource(maker)
            .add_plugins((TimePlugin, ThorpPlugin::run(run)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        let (mut events, mut hashes) = (Vec::new(), Vec::new());
        for frame in 0..600 {
            let (world, direction) = (app.world_mut(), Point::whole(1, frame % 3 - 1));
            let steer = |agent| ThorpCommand::new(Command::Steer { agent, direction, run: false });
            match frame {
                100 | 420 => _ = world.write_message(steer(ada)),
                150 => _ = world.write_message(steer(AgentId::DANGLING)),
                _ => {}
            }
            if matches!(frame, 200 | 420) {
                world.resource_mut::<Thorp>().rewind_to(Tick(30)).unwrap();
            }
            app.update();
            events.extend(app.world_mut().resource_mut::<Messages<ThorpEvent>>().drain());
            hashes.push(app.world().resource::<Thorp>().world().hash());
        }
        (events, hashes)
    }

    #[test]
    fn a_game_goes_the_same_with_the_panels_as_without() {
        let (with, without) = (play(DriverMaker(start)), play(DriverMaker::default()));
        assert_eq!(with.1, without.1);
        assert!(without.0.len() > 100 && with.0 == without.0);
    }
}
