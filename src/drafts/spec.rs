//! Probes and drafts as TypeScript files that say whether anyone has edited them.

use super::draft::Draft;
use super::probe::Probe;
use crate::board::square::Access;
use crate::config::DraftsConfig;
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::lang::{Lang, tr};
use crate::planning::spec_files::folder_and_ending;
use crate::playwright::assertion::Tab;
use crate::playwright::code;
use crate::text::js::js_string;
use crate::text::{hash, pattern};

pattern!(CHECKSUM, r"\A// othello:([0-9a-f]{16})\n");

/// Puts a hash of the content on the first line.
fn with_checksum(lines: &[String]) -> String {
    let content = lines.join("\n") + "\n";
    format!("// othello:{}\n{content}", hash(&content))
}

/// Whether a file is just as Othello wrote it. Git may have changed its line ends.
pub fn is_untouched(file: &str) -> bool {
    let file = file.replace("\r\n", "\n");
    CHECKSUM
        .captures(&file)
        .is_some_and(|checksum| checksum[1] == hash(&file[checksum[0].len()..]))
}

/// A project picks its specs by folder or by the ending of their names, so a new spec copies both from its seed.
pub fn file_name(stem: &str, access: &Access, drafts_folder: &str) -> String {
    let (folder, ending) = folder_and_ending(&access.spec);
    // A seed that is itself a draft already has the drafts folder in its path.
    let folder = folder.map(|folder| {
        folder
            .rsplit_once(&format!("{drafts_folder}/"))
            .map_or(folder, |(_, below)| below)
    });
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
    format!("{folder}{stem}{ending}.ts")
}

pub struct Writer<'a> {
    pub config: &'a DraftsConfig,
    pub lang: Lang,
}

impl Writer<'_> {
    fn head(&self, note: String, file: &str, access: &Access) -> Vec<String> {
        let module = &self.config.test_module;
        let up = if module.starts_with('.') {
            "../".repeat(file.matches('/').count())
        } else {
            String::new()
        };
        let module = if up.is_empty() {
            module.clone()
        } else {
            format!("{up}{}", module.trim_start_matches("./"))
        };
        let mut lines = vec![
            format!("// {note}"),
            format!("import {{ expect, test }} from {};", js_string(&module)),
            String::new(),
        ];
        if access.signed_out {
            lines.extend([code::SIGNED_OUT.to_owned(), String::new()]);
        }
        // Where the file's name does not choose the project, the file sets the login state itself.
        let is_chosen_by_name = file.matches('.').count() > 2;
        let state = access.storage_state.as_deref().map(js_string);
        lines.extend(
            state
                .filter(|_| !is_chosen_by_name)
                .into_iter()
                .flat_map(|state| {
                    [
                        format!("test.use({{ storageState: {state} }});"),
                        String::new(),
                    ]
                }),
        );
        lines
    }

    /// Also notes in `probe` the line of each action.
    pub fn probe(&self, probe: &mut Probe, file: &str) -> String {
        let note = tr!(
            self.lang,
            "A probe: it explores, and checks nothing. Othello removes it in the next iteration.",
            "プローブです。探索するだけで何も検証せず、次のイテレーションで Othello が削除します。"
        );
        let mut lines = self.head(note, file, &probe.access);
        lines.extend(
            [
                "/* eslint-disable */",
                "test.use({ actionTimeout: 3000 });",
                "test.describe.configure({ retries: 0 });",
            ]
            .map(str::to_owned),
        );
        let page = Tab::from(probe.access.tab);
        let route = code::statements(&probe.on_origin(&probe.route));
        for number in 0..probe.tests.len() {
            lines.extend([
                String::new(),
                format!(
                    "test({}, async ({{ page, context }}) => {{",
                    js_string(&probe_title(&probe.square, number))
                ),
            ]);
            let mut body = Vec::from_iter(route.iter().flatten().flatten().cloned());
            if !probe.route.is_empty() {
                body.extend([
                    format!("await {page}.waitForTimeout({});", self.config.settle_ms / 2),
                    format!("await {page}.waitForLoadState();"),
                    format!("const {{ origin }} = new URL({page}.url());"),
                    "await context.route((url) => url.origin !== origin, (route) => (route.request().isNavigationRequest() ? route.abort() : route.fallback()));".to_owned(),
                ]);
            }
            body.push(format!(
                "await expect({page}.locator('html')).toBeAttached();"
            ));
            let steps = probe.on_origin(
                probe.tests[number]
                    .actions
                    .iter()
                    .map(|action| &action.step),
            );
            for (action, step) in probe.tests[number].actions.iter_mut().zip(steps) {
                let call = code::call(&step).unwrap_or_default();
                let guard = action
                    .step
                    .locator
                    .as_ref()
                    .filter(|_| action.is_optional)
                    .map(|locator| {
                        format!("if (await {page}.{locator}.isVisible().catch(() => false)) ")
                    });
                let rescue = if action.is_optional {
                    ".catch(() => {})"
                } else {
                    ""
                };
                body.push(format!(
                    "{}await {call}{rescue};",
                    guard.unwrap_or_default()
                ));
                // The checksum is line 1.
                action.line = (1 + lines.len() + body.len()) as u32;
            }
            body.extend([
                format!(
                    "await new Promise((resolve) => setTimeout(resolve, {}));",
                    self.config.settle_ms
                ),
                "for (const tab of context.pages()) {".to_owned(),
                "  await tab.waitForLoadState('networkidle', { timeout: 2000 }).catch(() => {});"
                    .to_owned(),
                "  await expect(tab.locator('html')).toBeAttached();".to_owned(),
                "}".to_owned(),
            ]);
            lines.extend(
                body.iter()
                    .map(|line| format!("  {line}"))
                    .chain(["});".to_owned()]),
            );
        }
        with_checksum(&lines)
    }

    pub fn draft(&self, draft: &Draft) -> String {
        let note = tr!(
            self.lang,
            "A draft by Othello. It records what the app does today, so review it. Once edited, it is never overwritten.",
            "Othello が作成したドラフトです。現在の動作を記録したものなのでレビューしてください。編集後は上書きされません。"
        );
        let mut lines = self.head(note, &draft.file, &draft.access);
        lines.push(format!(
            "test.describe({}, () => {{",
            js_string(&format!("{} {DRAFT_TAG}", untagged(&draft.page)))
        ));
        for (number, test) in draft.tests.iter().enumerate() {
            lines.extend((number > 0).then(String::new));
            lines.push(format!(
                "  test({}, async ({{ page }}) => {{",
                js_string(&untagged(&test.title))
            ));
            lines.extend(test.body.iter().map(|line| {
                if line.is_empty() {
                    String::new()
                } else {
                    format!("    {line}")
                }
            }));
            lines.push("  });".to_owned());
        }
        lines.push("});".to_owned());
        with_checksum(&lines)
    }
}

/// Page text in a title must not give the test a tag.
pub fn untagged(title: &str) -> String {
    title.replace('@', "＠")
}

pub fn probe_title(square: &str, test: usize) -> String {
    format!("probe {} {} {PROBE_TAG}", hash(square), test + 1)
}
