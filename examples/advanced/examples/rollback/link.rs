//! A network that delays and reorders inputs, and the players who feed it.

use crate::game::Input;

/// In frames.
pub const MAX_DELAY: usize = 8;

/// A seeded xorshift generator, so that every run is the same.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % sides as u64) as usize
    }

    /// A restless player, who thinks again in one frame of four.
    pub fn next_input(&mut self, last: Input) -> Input {
        if self.roll(4) > 0 { last } else { Input { climb: self.roll(3) as i32 - 1, fire: self.roll(2) == 0 } }
    }
}

pub struct Packet {
    pub frame: usize,
    pub input: Input,
    arrival: usize,
}

/// One direction.
#[derive(Default)]
pub struct Link(Vec<Packet>);

impl Link {
    pub fn send(&mut self, frame: usize, input: Input, dice: &mut Dice) {
        self.0.push(Packet { frame, input, arrival: frame + dice.roll(MAX_DELAY + 1) });
    }

    pub fn arrivals(&mut self, now: usize) -> impl Iterator<Item = Packet> {
        self.0.extract_if(.., move |packet| packet.arrival <= now)
    }
}
