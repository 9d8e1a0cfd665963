//! A view whose host is on another thread, or on this one with its lag under the test's control.

mod fixture;

mod endings;
mod faults;
mod flow;
