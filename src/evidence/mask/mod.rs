//! Keeps secrets out of everything that is stored or printed.
//!
//! [`Secrets`] gathers what one call learns, and a [`Masker`] made from it puts [`marks`] in their place.

mod documents;
mod fingerprints;
mod known;
pub mod marks;
mod masker;
pub mod names;
mod own_texts;
pub mod randomness;
mod secrets;
pub mod shapes;
mod spellings;
mod text_set;
mod variables;

pub use self::fingerprints::Fingerprint;
pub use self::known::{Known, is_long_enough};
pub use self::marks::MASK;
pub use self::masker::Masker;
pub use self::names::is_secret_name;
pub use self::own_texts::is_like_a_label;
pub use self::secrets::Secrets;
pub use self::variables::{Variables, is_secret_variable};
