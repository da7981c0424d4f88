//! The settings of a browser context that decide what a page shows, and that traces lack from Playwright 1.65 on.

use serde_json::Value;

/// As a report tells them. What a trace itself says counts for more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emulation {
    pub dark: bool,
    pub touch: bool,
}

impl Emulation {
    /// From a test's own `use`, and else from its project's.
    pub fn new(of_test: &Value, of_project: &Value) -> Self {
        let places = [of_test, of_project, &of_project["contextOptions"]];
        let setting = |name: &str| places.into_iter().find_map(|place| place.get(name));
        Self {
            dark: setting("colorScheme").is_some_and(|scheme| scheme == "dark"),
            touch: setting("hasTouch").is_some_and(|has_touch| has_touch == true),
        }
    }
}
