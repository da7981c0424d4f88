//! How the project's own tests are written, as read from the one whose route a draft follows.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::planning::spec_files::folder_and_ending;
use crate::text::pattern;

pub const PLAYWRIGHT: &str = "@playwright/test";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Style {
    /// The spec that it was read from, from Playwright's test folder.
    pub spec: String,
    /// Where `test` comes from, as that spec has it. Empty for Playwright's own.
    pub module: String,
    pub module_has_expect: bool,
    pub uses_require: bool,
    /// The fixture that is the test's page, unless it is `page`.
    pub page: Option<String>,
    /// The fixtures that it takes for what they do, such as signing in.
    pub fixtures: Vec<String>,
    /// Its `test.use` statements, and the API requests with which it prepares each test.
    pub options: Vec<String>,
}

/// A project picks its specs by folder or by the ending of their names, so a new spec copies both from its seed.
pub fn file_name(stem: &str, seed: &str) -> String {
    let (folder, ending) = folder_and_ending(seed);
    let is_plain = |part: &&str| {
        !part.is_empty()
            && part
                .chars()
                .all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    };
    let folder: String = folder
        .unwrap_or_default()
        .split('/')
        .filter(is_plain)
        .map(|part| format!("{part}/"))
        .collect();
    format!("{folder}{stem}{ending}")
}

/// A hook with those requests of the spec's own hook that need nothing from the rest of its file.
/// A part of a hook may clear data that the rest would have seeded again, so a part is copied only if writes are allowed.
fn set_up(source: &str, may_write: bool) -> Option<String> {
    pattern!(HOOK, r"(?ms)^test\.beforeEach\(.*?^\}\)");
    pattern!(
        REQUEST,
        r#"(?m)^\s*await (page|context|request)(?:\.request)?\.(?:post|put|patch|delete)\((?:[\s{}\[\],]|\w+:|'[^'\\\n]*'|"[^"\\\n]*"|-?[\d.]+|true|false|null)+\);?"#
    );
    // The route repeats what the hook does on the page.
    pattern!(
        NO_REQUEST,
        r"^\s*($|//|await (page\.(goto|getBy|locator|waitFor)|expect\())"
    );
    let hook = HOOK.find(source)?.as_str();
    let rest = REQUEST.replace_all(hook, "");
    let is_whole = rest
        .lines()
        .dropping(1)
        .dropping_back(1)
        .all(|line| NO_REQUEST.is_match(line));
    if !is_whole && !may_write {
        return None;
    }
    let requests = REQUEST.captures_iter(hook).collect_vec();
    let fixtures = requests.iter().map(|found| &found[1]).unique().join(", ");
    let body = requests
        .iter()
        .map(|found| format!("  {}\n", found[0].trim()))
        .join("");
    (!body.is_empty())
        .then(|| format!("test.beforeEach(async ({{ {fixtures} }}) => {{\n{body}}});"))
}

impl Style {
    pub fn read(source: &str, spec: &str, line: Option<u32>, may_write: bool) -> Self {
        pattern!(
            IMPORT,
            r#"(?m)^(?:import|const)\s*\{([^}]*)\}\s*(from|=\s*require\()\s*['"]([^'"]+)['"]"#
        );
        pattern!(PARAMETERS, r"async\s*\(\s*\{([^}]*)\}");
        // A value that is no literal would need the rest of its file.
        pattern!(
            OPTION,
            r#"(?m)^test\.use\((?:[\s{}\[\],]|\w+:|'[^'\\\n]*'|"[^"\\\n]*"|[\d.]+|true|false|undefined)+\);?"#
        );
        let names = |list: &str| {
            list.split(',')
                .map(|name| name.trim().to_owned())
                .collect_vec()
        };
        let source = &source.replace("\r\n", "\n");
        let mut style = Self {
            spec: spec.to_owned(),
            ..Self::default()
        };
        let mut imports = IMPORT.captures_iter(source);
        if let Some(import) =
            imports.find(|import| names(&import[1]).iter().any(|name| name == "test"))
        {
            style.module_has_expect = names(&import[1]).iter().any(|name| name == "expect");
            style.uses_require = &import[2] != "from";
            style.module = Some(&import[3])
                .filter(|&module| module != PLAYWRIGHT)
                .unwrap_or_default()
                .to_owned();
        }
        style.options = OPTION
            .find_iter(source)
            .map(|found| found.as_str().to_owned())
            .collect();
        style.options.extend(set_up(source, may_write));
        let own = source
            .lines()
            .skip(line.unwrap_or(1).saturating_sub(1) as usize)
            .take(5)
            .join("\n");
        let taken = PARAMETERS
            .captures(&own)
            .map(|found| names(&found[1]))
            .unwrap_or_default();
        let body = PARAMETERS.replace_all(source, "");
        for name in taken.iter().filter(|_| !style.module.is_empty()) {
            let (fixture, local) = name
                .split_once(':')
                .map_or((&**name, &**name), |(fixture, local)| {
                    (fixture.trim(), local.trim())
                });
            if fixture == "page"
                || fixture.is_empty()
                || !fixture
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || letter == '_')
            {
                continue;
            }
            let is_a_page = [".getBy", ".locator("]
                .iter()
                .any(|call| body.contains(&format!("{local}{call}")));
            if is_a_page && style.page.is_none() && !taken.iter().any(|name| name == "page") {
                style.page = Some(fixture.to_owned());
            } else if !body.contains(local) {
                style.fixtures.push(fixture.to_owned());
            }
        }
        style
    }

    /// Leaves to the fixtures the steps that they take.
    pub fn adopt(&mut self, route: &mut Vec<RouteStep>, access: &Access) {
        if access.without_fixtures {
            *self = Self {
                spec: self.spec.clone(),
                uses_require: self.uses_require,
                ..Self::default()
            };
        }
        if self.module.is_empty() {
            return;
        }
        let taken = route
            .iter()
            .take_while(|step| step.fixture.is_some())
            .count();
        for fixture in route.drain(..taken).filter_map(|step| step.fixture) {
            if fixture != "page"
                && self.page.as_ref() != Some(&fixture)
                && !self.fixtures.contains(&fixture)
            {
                self.fixtures.push(fixture);
            }
        }
    }

    pub fn shares_a_file_with(&self, other: &Self) -> bool {
        let place = |style: &Self| {
            (
                file_name("", &style.spec),
                style.module_from(&[]),
                style.options.clone(),
            )
        };
        place(self) == place(other)
    }

    /// What a test's function takes.
    pub fn parameters(&self) -> String {
        let page = self
            .page
            .as_ref()
            .map_or_else(|| "page".to_owned(), |fixture| format!("{fixture}: page"));
        [&page].into_iter().chain(&self.fixtures).join(", ")
    }

    /// The module as a spec must name it that lies in these folders below the test folder.
    pub fn module_from(&self, folders: &[&str]) -> String {
        if !self.module.starts_with('.') {
            return self.module.clone();
        }
        let mut path = self.spec.split('/').dropping_back(1).collect_vec();
        for part in self.module.split('/').filter(|&part| part != ".") {
            match path.last() {
                Some(&last) if part == ".." && last != ".." => drop(path.pop()),
                _ => path.push(part),
            }
        }
        let shared = folders
            .iter()
            .zip(&path)
            .take_while(|(one, other)| one == other)
            .count();
        let up = if shared == folders.len() {
            "./".to_owned()
        } else {
            "../".repeat(folders.len() - shared)
        };
        up + &path[shared..].join("/")
    }
}

#[cfg(test)]
mod tests {
    use super::Style;

    #[test]
    fn a_draft_takes_the_import_the_fixtures_and_the_options_of_its_seed() {
        let source = "import { helper } from './helper';
import {\n  expect,\n  test,\n} from \"../../support/fixtures.js\";
test.use({ locale: 'ja-JP' });
test.use({ storageState: file });
test.beforeEach(async ({ page }) => {
  await page.request.post('/reset', { data: { keep: -1 } });
  await page.request.post(`/seed/${name}`);
});
test('saves', async ({ adminPage, seeded, api }) => {
  await api.reset();
  await adminPage.getByRole('button').click();
});";
        let style = Style::read(source, "admin/notes.spec.ts", Some(12), true);
        assert_eq!(style.parameters(), "adminPage: page, seeded");
        assert_eq!(
            style.options,
            [
                "test.use({ locale: 'ja-JP' });",
                "test.beforeEach(async ({ page }) => {\n  await page.request.post('/reset', { data: { keep: -1 } });\n});"
            ]
        );
        assert_eq!(
            style.module_from(&["drafts", "admin"]),
            "../../../support/fixtures.js"
        );
    }

    #[test]
    fn without_permission_a_hook_is_copied_whole_or_not_at_all() {
        let options = |more: &str| {
            let source = format!(
                "test.beforeEach(async ({{ page }}) => {{\n  await page.request.post('/reset');\n  {more}\n}});"
            );
            Style::read(&source, "notes.spec.ts", None, false)
                .options
                .len()
        };
        assert_eq!(options("await page.goto('/notes');"), 1);
        assert_eq!(options("await seed(page);"), 0);
        assert_eq!(options("await page.request.post(`/seed/${name}`);"), 0);
    }
}
