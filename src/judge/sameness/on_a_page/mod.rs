//! What one page shows of which controls are the same. Stored keys are hashes of these answers, so
//! a rule that answers otherwise changes the ids in users' baselines.

pub mod frame;
pub mod likeness;
pub mod look_alikes;
pub mod parts;
