//! The environment variables that hold secrets.

use super::known::Known;
use super::names::{calls_it_a_secret, calls_it_an_id};
use super::randomness::{is_hex, is_random};
use super::secrets::Secrets;
use super::shapes::shows_a_secret;
use crate::config::Config;
use crate::text::pattern;
use crate::words::{FACT_ABOUT_A_SECRET, SECRET_URL_VARIABLE, SECRET_VARIABLE};

/// The variables that hold secrets, each as its name and its value.
pub struct Variables {
    /// Those that the config names.
    configured: Vec<(String, String)>,
    /// Those whose name or value looks like a secret.
    suspected: Vec<(String, String)>,
}

/// Whether a variable looks like a secret, by its name or by its value.
pub fn is_secret_variable(name: &str, value: &str) -> bool {
    pattern!(FILE, r"^(/|~/|\.\.?/|[A-Za-z]:\\)");
    if let Some(url) = url::Url::parse(value).ok().filter(url::Url::has_host) {
        let is_called_one = calls_it_a_secret(name) || SECRET_URL_VARIABLE.is_in(name);
        return shows_a_secret(value) || is_called_one && url.path().len() > 1;
    }
    let is_a_file = FILE.is_match(value) && value[1..].contains(['/', '\\']) && !is_random(value);
    if is_a_file || name == "PWD" || matches!(value, "true" | "false") {
        return false;
    }
    let is_called_one =
        calls_it_a_secret(name) || SECRET_VARIABLE.is_in(name) && !FACT_ABOUT_A_SECRET.is_in(name);
    let is_a_token = value.len() >= 20 && is_random(value) && !is_hex(value);
    is_called_one || !calls_it_an_id(name) && (is_a_token || shows_a_secret(value))
}

impl Variables {
    pub fn new(config: &Config, environment: impl Iterator<Item = (String, String)>) -> Self {
        let is_configured = |name: &str| config.secret_variables().any(|own| own == name);
        let mut all: Vec<_> = environment
            .filter(|(name, value)| {
                !value.is_empty() && (is_configured(name) || is_secret_variable(name, value))
            })
            .collect();
        all.sort_unstable();
        let (configured, suspected) = all.into_iter().partition(|(name, _)| is_configured(name));
        Self {
            configured,
            suspected,
        }
    }

    /// The variable whose value this is. Others than the config's count only for a field that takes a secret.
    pub fn holding(&self, value: &str, is_secret: bool) -> Option<&str> {
        let suspected = if is_secret { &self.suspected[..] } else { &[] };
        let mut candidates = self.configured.iter().chain(suspected);
        let (name, _) = candidates.find(|(_, own)| own == value)?;
        Some(name)
    }

    pub fn has(&self, name: &str) -> bool {
        let mut all = self.configured.iter().chain(&self.suspected);
        all.any(|(own, _)| own == name)
    }

    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        for (variables, is_configured) in [(&self.configured, true), (&self.suspected, false)] {
            for (name, value) in variables {
                let known = Known {
                    variable: Some(name.clone()),
                    is_in_environment: true,
                    is_only_suspected: !is_configured,
                    ..Known::default()
                };
                secrets.add_known(value, known);
            }
        }
        secrets
    }
}

#[cfg(test)]
mod tests {
    use super::is_secret_variable;

    #[test]
    fn a_variable_is_a_secret_by_its_name_or_by_its_value() {
        let hash = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b";
        for (name, value, expected) in [
            ("DB_PASSWORD", "plum", true),
            ("MAPS_KEY", "orchard-map", true),
            ("DATABASE_URL", "postgres://qa:plum@db/shop", true),
            ("CHAT_WEBHOOK_URL", "https://chat.example/in/plum", true),
            ("FEED", hash, true),
            ("PARTNER", "u4Jc8Ne2Ry6Gb1Wf5Qa9Dk3M", true),
            ("GITHUB_SHA", hash, false),
            ("BASE_URL", "https://shop.example/en", false),
            ("TOKEN_URL", "https://id.example/oauth/token", false),
            ("PWD", "/shop", false),
            ("SSH_AUTH_SOCK", "agent.7", false),
            ("GOOGLE_CREDENTIALS", "/etc/google/key.json", false),
            ("AUTH_USER", "customer", false),
            ("TENANT", "550e8400-e29b-41d4-a716-446655440000", false),
        ] {
            assert_eq!(is_secret_variable(name, value), expected, "{name}");
        }
    }
}
