//! What the spec files of probes and drafts share: their imports, their set-up, and a mark that shows whether anyone has edited them.

use itertools::Itertools;

use super::guard;
use super::setting::Setting;
use super::style::{PLAYWRIGHT, Style, rerooted};
use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::playwright::{code, template};
use crate::text::js::js_string;
use crate::text::{hash, pattern};

pattern!(CHECKSUM, r"\A// othello:([0-9a-f]{16})\n");

/// Puts a hash of the content on the first line.
pub fn with_checksum(content: &str) -> String {
    format!("// othello:{}\n{content}", hash(content))
}

/// Whether a file is just as Othello wrote it. Git may have changed its line ends.
pub fn is_untouched(file: &str) -> bool {
    let file = file.replace("\r\n", "\n");
    CHECKSUM
        .captures(&file)
        .is_some_and(|checksum| checksum[1] == hash(&file[checksum[0].len()..]))
}

/// One of Othello's own scripts, as a file of the user's project. Their linter's rules are not for it.
pub fn script(source: &str) -> String {
    let source = source.replace("\r\n", "\n");
    with_checksum(&format!("/* eslint-disable */\n{source}"))
}

/// The statements for each step, in a test that has declared `unique`.
pub fn statements(steps: &[RouteStep]) -> Vec<Vec<String>> {
    let mut all = code::bare_statements(steps)
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect_vec();
    for (at, (step, next)) in steps.iter().tuple_windows().enumerate() {
        all[at + 1].splice(0..0, code::wait_for_scripts(step, next));
    }
    all
}

/// What a spec takes from the guard's script.
#[derive(Clone, Copy, PartialEq)]
pub enum Guarded {
    /// It may write.
    No,
    /// Each test starts the guard.
    ByEachTest,
    /// The probes' script starts it.
    ByTheProbe,
}

/// The path from a spec to a file of the drafts folder.
pub fn path_to(script: &str, file: &str) -> String {
    match file.matches('/').count() {
        0 => format!("./{script}"),
        depth => "../".repeat(depth) + script,
    }
}

pub fn head(
    note: &str,
    file: &str,
    style: &Style,
    login: &[String],
    guarded: Guarded,
    setting: &Setting,
) -> Vec<String> {
    let folders = setting
        .folder
        .iter()
        .map(String::as_str)
        .chain(file.split('/').dropping_back(1))
        .collect_vec();
    let (module, has_expect) = match &setting.config.test_module {
        Some(module) => {
            let spec = format!("{}/", setting.folder.join("/"));
            (rerooted(module, &spec, &folders), true)
        }
        None if style.module.is_empty() => (PLAYWRIGHT.to_owned(), true),
        None => (style.module_from(&folders), style.module_has_expect),
    };
    let mut lines = vec![format!("// {note}")];
    lines.extend((!has_expect).then(|| import("expect", PLAYWRIGHT, style)));
    let names = if has_expect { "expect, test" } else { "test" };
    lines.push(import(names, &module, style));
    lines.extend(imports_of_opening(style, &folders));
    let (mut from_guard, mut for_guard) = (Vec::new(), Vec::new());
    if guarded == Guarded::ByEachTest {
        from_guard.push("holdBackWrites");
    }
    if guarded != Guarded::No {
        for_guard.push(guard::BLOCK_SERVICE_WORKERS.to_owned());
        if module != PLAYWRIGHT {
            from_guard.push("letFixturesWrite");
            for_guard.push(guard::LET_FIXTURES_WRITE.to_owned());
        }
    }
    if !from_guard.is_empty() {
        lines.push(import(
            &from_guard.join(", "),
            &path_to(guard::MODULE, file),
            style,
        ));
    }
    lines.push(String::new());
    let sets_its_login = style
        .options
        .iter()
        .any(|option| option.contains("storageState"));
    let options = login
        .iter()
        .filter(|_| !sets_its_login)
        .chain(&style.options)
        .chain(&for_guard)
        .cloned()
        .collect_vec();
    let gap = options.first().map(|_| String::new());
    lines.extend(options.into_iter().chain(gap));
    let opening = &style.opening;
    lines.extend(opening.declarations.iter().map(|own| format!("{own}\n")));
    if !opening.code.is_empty() {
        let fixtures = match opening.fixtures.join(", ") {
            none if none.is_empty() => none,
            names => format!("{{ {names} }}"),
        };
        let body = opening.code.iter().flat_map(|code| code.lines());
        let body = body.map(|line| format!("  {line}\n")).join("");
        lines.push(format!(
            "test.beforeEach(async ({fixtures}) => {{\n{body}}});\n"
        ));
    }
    lines
}

fn imports_of_opening(style: &Style, folders: &[&str]) -> Vec<String> {
    let imports = style.opening.imports.iter();
    let imports = imports.sorted_by_key(|own| (&own.module, own.is_whole, &own.name));
    let statements = imports.chunk_by(|own| (&own.module, own.is_whole.then_some(&own.name)));
    let statements = statements.into_iter().map(|((module, whole), alike)| {
        let module = rerooted(module, "", folders);
        match whole {
            Some(name) if style.uses_require => {
                format!("const {name} = require({});", js_string(&module))
            }
            Some(name) => format!("import {name} from {};", js_string(&module)),
            None => import(&alike.map(|own| &own.name).join(", "), &module, style),
        }
    });
    statements.collect()
}

pub fn import(names: &str, module: &str, style: &Style) -> String {
    match style.uses_require {
        true => format!("const {{ {names} }} = require({});", js_string(module)),
        false => format!("import {{ {names} }} from {};", js_string(module)),
    }
}

/// The statement that gives a file the login of its route, whichever project runs it.
pub fn login(access: &Access, setting: &Setting) -> Vec<String> {
    let state = access
        .storage_state
        .as_deref()
        .map(|path| path.strip_prefix(setting.working_folder).unwrap_or(path));
    let state = state.map(|path| format!("test.use({{ storageState: {} }});", js_string(path)));
    Vec::from_iter(state.or(access.signed_out.then(|| code::SIGNED_OUT.to_owned())))
}

pub fn day_function(file: &str, body: &[String]) -> Vec<String> {
    pattern!(CALL, r"\bday\(-?\d+, '");
    let is_needed = body.iter().any(|line| CALL.is_match(line));
    let function = template::declare_day(file.trim_end_matches('x').ends_with("ts")) + "\n";
    function
        .split('\n')
        .filter(|_| is_needed)
        .map(str::to_owned)
        .collect()
}
