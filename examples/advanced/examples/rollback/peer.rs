//! One player's machine. It guesses the other's input, and replays when a guess proves wrong.

use std::error::Error;
use std::time::Duration;

use mirrorset::frames::{AddView, Rollback};
use mirrorset::history::SavedWorld;
use mirrorset::prelude::*;
use mirrorset::schedule::{Schedule, Stored};

use crate::game::{self, Input, Inputs};
use crate::link::MAX_DELAY;
use crate::screen;

const FRAME: Duration = Duration::from_micros(16_667);

pub struct Peer {
    pub world: World,
    game: Schedule,
    rollback: Rollback,
    /// Apart from the game, so that a replay draws nothing.
    screen: Schedule,
    view: Stored<View<MockHost>>,
    /// For each player, by frame, the inputs that have arrived.
    known: [Vec<Option<Input>>; 2],
    /// The inputs that each frame so far was run with.
    used: Vec<[Input; 2]>,
}

impl Peer {
    pub fn new(mut world: World) -> Result<Self, Box<dyn Error>> {
        let (mut game, mut screen) = (game::schedule()?, Schedule::new());
        let view = screen.add_view("screen", screen::view(&mut world)?)?;
        let mut rollback = Rollback::new(&mut world, &game::registry()?, MAX_DELAY + 1);
        rollback.save(&mut world, &mut game)?;
        Ok(Self { world, game, rollback, screen, view, known: Default::default(), used: Vec::new() })
    }

    /// Frames count from 0 here.
    pub fn receive(&mut self, player: usize, frame: usize, input: Input) {
        let known = &mut self.known[player];
        known.resize(known.len().max(frame + 1), None);
        known[frame] = Some(input);
    }

    /// Mends wrong guesses, runs on until there have been `frames`, and draws. Returns how many it replayed.
    pub fn advance_to(&mut self, frames: usize) -> Result<usize, Box<dyn Error>> {
        let played = self.used.len();
        if let Some(wrong) = (played.saturating_sub(MAX_DELAY)..played).find(|&at| self.used[at] != self.guess(at)) {
            let checkpoint = self.rollback.before_frame(wrong as u64 + 1).ok_or("an input came too late")?;
            self.rollback.rewind(&mut self.world, &mut self.game, checkpoint)?;
            self.used.truncate(wrong);
        }
        let replayed = played - self.used.len();
        for frame in self.used.len()..frames {
            self.used.push(self.guess(frame));
            self.world.insert_resource(Inputs(self.used[frame]));
            self.game.run(&mut self.world, FRAME)?;
            self.rollback.save(&mut self.world, &mut self.game)?;
        }
        self.screen.run(&mut self.world, FRAME)?;
        match self.game.failures().chain(self.screen.failures()).next() {
            Some(failure) => Err(failure.clone().into()),
            None => Ok(replayed),
        }
    }

    /// The world as a file, and the tree as text.
    pub fn outcome(&self) -> Result<(String, String), Box<dyn Error>> {
        let view = self.screen.get(self.view).expect("it is never taken");
        Ok((SavedWorld::of(&self.world, &game::registry()?)?.to_json(), view.tree().to_string()))
    }

    /// A player is taken to hold the keys that were last heard of.
    fn guess(&self, frame: usize) -> [Input; 2] {
        self.known
            .each_ref()
            .map(|known| known.iter().take(frame + 1).rev().find_map(|&input| input).unwrap_or_default())
    }
}
