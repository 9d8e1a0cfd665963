//! Systems, their order, events, states, replays and parallel runs, the extract step, and hosts on another thread.

mod support;

mod editing;
mod events;
mod extract;
mod failures;
mod hooks;
mod order;
mod parallel;
mod params;
mod remote;
mod replay;
mod sets;
mod share;
mod split;
mod states;
mod time;
mod views;
