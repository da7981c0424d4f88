//! Answers the explorer: which links are safe to follow, and which controls are worth operating.
//! templates/explore/judge.cjs describes the same types.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::origins::Origins;
use crate::board::places::{Place, Places};
use crate::config::{Config, Hazard};
use crate::dom::outline::Control;
use crate::judge::purpose::control::ControlFacts;
use crate::judge::purpose::harm::{self, Judge};
use crate::judge::purpose::{Purpose, label};
use crate::lang::tr;
use crate::text::hash;
use crate::urls;
use crate::urls::pattern::could_name_a_page;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    /// The plan's hash of the config's rules.
    rules: String,
    /// Where the walk began, and the addresses of the pages that were known before it.
    home: String,
    addresses: Vec<String>,
    routes: Vec<String>,
    links: Vec<Target>,
    controls: Vec<Target>,
}

/// A link with where it leads, or a control with its page.
#[derive(Deserialize)]
struct Target {
    url: String,
    label: String,
    selectors: Vec<String>,
}

#[derive(Serialize)]
pub struct Answer {
    /// A link that is not to be followed has none.
    places: Vec<Option<String>>,
    handlings: Vec<Handling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Handling {
    Operate,
    Leave,
    /// Its label says that it changes something, so even its GET is held back.
    HoldEverything,
}

/// Changes with the rules that keep the explorer away from something.
pub fn rules_hash(config: &Config) -> String {
    let hazards = config.hazards.iter().map(|rule| rule.matcher());
    let ignores = config.coverage.ignore.iter().map(|rule| rule.matcher());
    hash(
        hazards
            .chain(ignores)
            .map(|rule| rule.describe())
            .join("\n"),
    )
}

pub fn answer(question: Question, config: &Config) -> Result<Answer> {
    ensure!(
        question.rules == rules_hash(config),
        tr!(
            "the config here has other `hazards` or `coverage.ignore` rules than the plan had",
            "ここの設定は、`hazards` または `coverage.ignore` のルールが計画時と異なります"
        )
    );
    let known = question.addresses.iter().chain([&question.home]);
    let known = known.map(String::as_str).collect_vec();
    let mut places = Places::new(&config.coverage, Origins::new(&config.coverage, &known, []));
    places.follow_routes(question.routes);
    let asked = Asked { config, places };
    Ok(Answer {
        places: question.links.iter().map(|own| asked.link(own)).collect(),
        handlings: question
            .controls
            .iter()
            .map(|own| asked.control(own))
            .collect(),
    })
}

struct Asked<'a> {
    config: &'a Config,
    places: Places<'a>,
}

impl Asked<'_> {
    fn judge(&self) -> Judge<'_> {
        let rules = &self.config.hazards;
        Judge { rules }
    }

    fn is_ignored(&self, place: &Place, target: &Target) -> bool {
        let mut rules = self.config.coverage.ignore.iter();
        rules.any(|rule| {
            [&place.pattern, &place.unfolded].iter().any(|page| {
                rule.matcher()
                    .matches_control(page, &target.label, &target.selectors)
            })
        })
    }

    /// The pattern of the link's page, with the parameters that may make it another page.
    fn link(&self, link: &Target) -> Option<String> {
        let place = self.places.of(&link.url)?;
        let declared = self
            .judge()
            .declared(&place.pattern, &link.label, &link.selectors);
        let hazards = self.judge().link(&link.label, &place.address).hazards();
        let is_no_page = urls::is_download(urls::without_query(&place.address))
            || urls::language::is_switched_by(&place.address);
        if is_no_page
            || !declared.is_empty()
            || !hazards.is_empty()
            || self.is_ignored(&place, link)
        {
            return None;
        }
        let naming = urls::parameters(&place.address)
            .filter(|(name, value)| !urls::is_incidental(name, value) && could_name_a_page(value))
            .map(|(name, value)| format!("{name}={}", value.replace('/', "%2F")));
        let query = naming.sorted().join("&");
        Some(
            format!("{}?{query}", place.pattern)
                .trim_end_matches('?')
                .to_owned(),
        )
    }

    fn control(&self, target: &Target) -> Handling {
        let Some(place) = self.places.of(&target.url) else {
            return Handling::Leave;
        };
        let control = Control {
            name: target.label.clone(),
            ..Control::default()
        };
        let declared = self
            .judge()
            .declared(&place.pattern, &target.label, &target.selectors);
        let named = harm::named_by(&target.label);
        let only_decorates = ControlFacts::alone(&control).purpose() == Purpose::Decorates;
        if !declared.is_empty()
            || named == Some(Hazard::SignOut)
            || only_decorates
            || self.is_ignored(&place, target)
        {
            Handling::Leave
        } else if named.is_some() || label::is_a_command(&target.label) {
            Handling::HoldEverything
        } else {
            Handling::Operate
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn ask(config: &Config, kind: &str, address: &str, label: &str) -> Value {
        let url = url::Url::parse("http://app.test")
            .unwrap()
            .join(address)
            .unwrap();
        let question = json!({
            "rules": rules_hash(config),
            "home": "http://app.test/",
            "routes": ["/teams/:name"],
            kind: [{ "url": url.as_str(), "label": label, "selectors": [] }],
        });
        let answer = answer(serde_json::from_value(question).unwrap(), config).unwrap();
        json!(answer)[if kind == "links" {
            "places"
        } else {
            "handlings"
        }][0]
            .clone()
    }

    fn config() -> Config {
        let rules = json!({
            "hazards": [{ "name": "Spring clean", "kind": "delete" }],
            "coverage": { "ignore": [{ "url": "/mail/*", "reason": "Not ours" }] },
        });
        serde_json::from_value(rules).unwrap()
    }

    #[test]
    fn only_a_harmless_link_to_a_page_of_the_app_is_followed() {
        for (address, label, place) in [
            (
                "/orders/7?sort=date&tab=items",
                "Order 7",
                json!("/orders/:id?tab=items"),
            ),
            ("/teams/red", "Red", json!("/teams/:slug")),
            ("/tools/go", "Reset all data", Value::Null),
            ("/users/3/ban", "", Value::Null),
            ("/logout", "Bye", Value::Null),
            ("/tidy", "Spring clean", Value::Null),
            ("/mail/inbox", "Mail", Value::Null),
            ("/lang/de", "Deutsch", Value::Null),
            ("/bills.csv", "Export", Value::Null),
            ("http://other.test/", "Partner", Value::Null),
        ] {
            assert_eq!(ask(&config(), "links", address, label), place, "{address}");
        }
    }

    #[test]
    fn a_control_that_names_a_change_may_not_even_send_a_get() {
        for (label, handling) in [
            ("Edit", "operate"),
            ("Delete", "hold_everything"),
            ("発注する", "hold_everything"),
            ("Sign out", "leave"),
            ("Spring clean", "leave"),
        ] {
            assert_eq!(ask(&config(), "controls", "/", label), handling, "{label}");
        }
    }

    #[test]
    fn another_config_than_the_plans_gets_no_answer() {
        let question = Question {
            rules: rules_hash(&config()),
            ..Question::default()
        };
        assert!(answer(question, &Config::default()).is_err());
    }
}
