//! Two peers play for 10,000 frames over a link that delays each input by up to eight. Checks that they end
//! with the world and the tree of a game with no delay, and prints what a frame took for each depth of replay.
//!
//! Of 10,000 rocks, 100 drift. An argument gives another number.

mod game;
mod link;
mod peer;
mod screen;

use std::error::Error;
use std::time::{Duration, Instant};

use game::{Input, Score};
use link::{Dice, Link, MAX_DELAY};
use peer::Peer;

const FRAMES: usize = 10_000;
const ROCKS: usize = 10_000;

struct Report {
    score: Score,
    /// The time of each frame of either peer, by how many frames it replayed.
    times: [Vec<Duration>; MAX_DELAY + 1],
}

fn play(frames: usize, rocks: usize, drifting: usize) -> Result<Report, Box<dyn Error>> {
    let new_peer = || Peer::new(game::world(rocks, drifting));
    let (mut peers, mut referee) = ([new_peer()?, new_peer()?], new_peer()?);
    let (mut dice, mut inputs, mut links) = (Dice(0x5eed), [Input::default(); 2], <[Link; 2]>::default());
    let mut times: [Vec<_>; MAX_DELAY + 1] = Default::default();

    // After the last frame, the last inputs are still on their way.
    for now in 0..frames + MAX_DELAY {
        for player in (0..2).filter(|_| now < frames) {
            inputs[player] = dice.next_input(inputs[player]);
            peers[player].receive(player, now, inputs[player]);
            referee.receive(player, now, inputs[player]);
            links[player].send(now, inputs[player], &mut dice);
        }
        for (peer, other) in peers.iter_mut().zip([1, 0]) {
            links[other].arrivals(now).for_each(|packet| peer.receive(other, packet.frame, packet.input));
            let start = Instant::now();
            let replayed = peer.advance_to(frames.min(now + 1))?;
            times[replayed].push(start.elapsed());
        }
    }

    referee.advance_to(frames)?;
    let truth = referee.outcome()?;
    if peers[0].outcome()? != truth || peers[1].outcome()? != truth {
        return Err("the peers have diverged".into());
    }
    Ok(Report { score: referee.world.remove_resource().ok_or("there is no score")?, times })
}

fn main() -> Result<(), Box<dyn Error>> {
    let drifting = match std::env::args().nth(1) {
        Some(text) => text
            .parse()
            .ok()
            .filter(|&rocks| rocks <= ROCKS)
            .ok_or(format!("give the number of rocks that drift, from 0 to {ROCKS}, not {text:?}"))?,
        None => 100,
    };
    let Report { score, mut times } = play(FRAMES, ROCKS, drifting)?;
    println!("After {FRAMES} frames the worlds and the trees are equal. Duels won: {:?}", score.wins);
    println!("\nA frame among {ROCKS} rocks, of which {drifting} drift, with its push:");
    println!("replayed  frames      median  99th percentile");
    for (replayed, times) in times.iter_mut().enumerate().filter(|(_, times)| !times.is_empty()) {
        times.sort_unstable();
        let percentile = |percent| times[times.len() * percent / 100];
        println!("{replayed:8}{:8}{:>12.1?}{:>17.1?}", times.len(), percentile(50), percentile(99));
    }
    Ok(())
}

#[test]
fn the_peers_agree_after_duels_and_replays_of_every_depth() {
    let Report { score, times } = play(2_000, 20, 5).unwrap();
    assert!(score.wins.iter().sum::<u32>() >= 2, "{score:?}");
    assert!(times.iter().all(|times| !times.is_empty()));
}
