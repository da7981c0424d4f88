//! The names of spec files.

use crate::text::{pattern, words};
use crate::words::SET_UP_SPEC;

pub fn file_stem_of(page: &str, name: &str) -> String {
    let all = words(&format!(
        "{} {}",
        page.replace("/:id", "").replace("/:slug", ""),
        name.replace(char::is_numeric, "")
    ));
    let mut parts: Vec<_> = all
        .split(' ')
        .filter(|word| !word.is_empty())
        .map(|word| word.chars().take(16).collect::<String>())
        .take(6)
        .collect();
    parts.dedup();
    if parts.is_empty() {
        "control".to_owned()
    } else {
        parts.join("-")
    }
}

pub fn is_set_up(spec: &str) -> bool {
    pattern!(
        SET_UP,
        &format!(r"(?i)(^|[^a-z]){}\.[cm]?[jt]s$", SET_UP_SPEC.any())
    );
    SET_UP.is_match(spec)
}

/// A spec's folder, and the ending of its name, such as `.guest.spec.ts`. A project picks its specs by either.
pub fn folder_and_ending(spec: &str) -> (Option<&str>, &str) {
    pattern!(
        SPEC,
        r"^(.*/)?[^./]+?((?:(?:\.[\w-]+)+|[-_](?:spec|test|e2e))\.[cm]?[jt]sx?)$"
    );
    let part = |number| {
        Some(
            SPEC.captures(spec)
                .filter(|_| !is_set_up(spec))?
                .get(number)?
                .as_str(),
        )
    };
    (part(1), part(2).unwrap_or(".spec.ts"))
}
