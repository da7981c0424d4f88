//! The environment variables that hold secrets.

use super::secrets::{Secrets, is_secret_name};
use crate::config::Config;

/// The environment variables that may hold what a test types, so that a route can name them.
pub struct Variables {
    /// Name and value of those that the config names.
    configured: Vec<(String, String)>,
    suspected: Vec<(String, String)>,
}

impl Variables {
    pub fn new(config: &Config, environment: impl Iterator<Item = (String, String)>) -> Self {
        let is_configured = |name: &str| config.secret_variables().any(|own| own == name);
        let mut all: Vec<_> = environment
            .filter(|(name, value)| {
                !value.is_empty() && (is_configured(name) || is_secret_name(name))
            })
            .collect();
        all.sort_unstable();
        let (configured, suspected) = all.into_iter().partition(|(name, _)| is_configured(name));
        Self {
            configured,
            suspected,
        }
    }

    /// The variable whose value this is. Others than the config's count only for a known secret.
    pub fn holding(&self, value: &str, is_secret: bool) -> Option<&str> {
        let candidates = self
            .configured
            .iter()
            .chain(self.suspected.iter().filter(|_| is_secret));
        candidates
            .into_iter()
            .find(|(_, own)| own == value)
            .map(|(name, _)| name.as_str())
    }

    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        self.configured
            .iter()
            .for_each(|(_, value)| secrets.add(value));
        secrets
    }
}
