//! Hands owned frames to a renderer, so that it draws one while the next is being updated.

mod handover;
mod pipeline;

pub use handover::{Disconnected, FrameReceiver, FrameSender, Pacing, frame_channel};
pub use pipeline::Pipeline;
