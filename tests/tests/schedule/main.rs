//! Systems, their order and parallel runs, the extract step, and hosts on another thread.

mod support;

mod editing;
mod extract;
mod failures;
mod order;
mod parallel;
mod params;
mod remote;
mod share;
mod split;
mod time;
