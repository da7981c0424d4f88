//! What is known about one secret.

/// How a secret came to be known.
#[derive(Clone, Default)]
pub struct Known {
    /// The environment variable that held it.
    pub variable: Option<String>,
    /// Othello itself was given that variable.
    pub is_in_environment: bool,
    /// Nothing but the look of a variable says that it is a secret.
    pub is_only_suspected: bool,
    /// A test typed it into a field for secrets.
    pub was_typed: bool,
    /// A test's code puts it into an address or into an ordinary field.
    pub is_certain: bool,
}

/// A shorter secret could be any word or number.
pub fn is_long_enough(secret: &str) -> bool {
    let is_mixed = secret.contains(char::is_alphabetic) && secret.contains(char::is_numeric);
    secret.chars().count() >= if is_mixed { 6 } else { 8 }
}
