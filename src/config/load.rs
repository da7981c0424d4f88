//! Finds, reads and validates the config file.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::lenient::Lenient;
use super::{Config, Matcher, syntax, typed};
use crate::exit::{Exit, explain_error};
use crate::lang::{Lang, tr};
use crate::text::{decode, pattern};
use crate::urls::web_url;

const MAX_BYTES: u64 = 1 << 20;

fn find(given: Option<&Path>) -> Option<&Path> {
    given.or_else(|| {
        ["othello.yml", "othello.yaml"]
            .map(Path::new)
            .into_iter()
            .find(|path| path.exists())
    })
}

/// The language in which to say what is wrong with a config must not depend on its being right.
pub fn language(given: Option<&Path>) -> Lang {
    pattern!(JAPANESE, r#"(?mi)(^|[{,])\s*"?lang"?\s*:\s*["']?ja\b"#);
    let bytes = find(given)
        .and_then(|path| read_bytes(path).ok())
        .unwrap_or_default();
    match decode(&bytes).is_ok_and(|text| JAPANESE.is_match(&text)) {
        true => Lang::Ja,
        false => Lang::En,
    }
}

/// The config, and a warning for each key that cannot take effect.
pub fn load(given: Option<&Path>) -> Result<(Config, Vec<String>)> {
    let Some(path) = find(given) else {
        return Ok((Config::default(), Vec::new()));
    };
    let config = read(path)
        .with_context(|| path.display().to_string())
        .map_err(|error| Exit::Usage.because(explain_error(&error)))?;
    let warnings = warnings(&config);
    Ok((config, warnings))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path)?;
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        tr!(
            "it is larger than the limit of 1 MiB",
            "サイズが上限の 1 MiB を超えています"
        )
    );
    Ok(bytes)
}

fn read(path: &Path) -> Result<Config> {
    let is_json = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    parse(&read_bytes(path)?, is_json)
}

fn parse(bytes: &[u8], is_json: bool) -> Result<Config> {
    let text = decode(bytes)?;
    let value = if is_json {
        syntax::json(&text)?
    } else {
        syntax::yaml(&text)?
    };
    if value.is_null() {
        return Ok(Config::default());
    }
    let mut config = serde_path_to_error::deserialize(Lenient(value)).map_err(explain)?;
    respell(&mut config);
    use_forward_slashes(&mut config)?;
    validate(&config)?;
    Ok(config)
}

/// Gives one spelling to the text that is compared with other text.
fn respell(config: &mut Config) {
    config.default_browser = typed::keyword(&config.default_browser);
    let coverage = &mut config.coverage;
    let lists = [
        &mut coverage.features,
        &mut coverage.known_pages,
        &mut coverage.patterns,
    ];
    for text in lists.into_iter().flatten() {
        *text = typed::composed(text.trim()).into_owned();
    }
}

/// A config written on Windows is often used on a Linux runner.
fn use_forward_slashes(config: &mut Config) -> Result<()> {
    let paths = &mut config.paths;
    let folders = [
        &mut paths.logs,
        &mut paths.results,
        &mut paths.test_instructions,
        &mut paths.reports,
        &mut paths.screenshots,
        &mut config.tracker.folder,
    ];
    for path in folders
        .into_iter()
        .chain(&mut config.playwright_agent.vscode_workspace)
        .chain(&mut config.viewpoints.file)
    {
        *path = portable(&path.to_string_lossy())?.into();
    }
    if let Some(module) = &mut config.drafts.test_module {
        *module = portable(module)?;
    }
    Ok(())
}

fn portable(path: &str) -> Result<String> {
    // `".\tests"` is valid YAML and JSON, and has a tab in it.
    ensure!(
        !path.contains(char::is_control),
        tr!(
            "the path {path:?} has a backslash that was read as an escape; write it with `/`",
            "パス {path:?} のバックスラッシュがエスケープとして解釈されました。`/` で書いてください"
        )
    );
    Ok(path.replace('\\', "/"))
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> anyhow::Error {
    let (key, cause) = (error.path(), error.inner().to_string());
    // YAML takes a full-width space or colon for part of a key or a value.
    let hint =
        syntax::odd_space(&cause).map_or(String::new(), |odd| tr!("; it has {odd}", "。{odd}"));
    let mut quoted = cause.split('`').skip(1).step_by(2);
    if cause.starts_with("unknown field")
        && let Some(unknown) = quoted.next()
        && let Some(nearest) = quoted.max_by(|a, b| {
            strsim::jaro_winkler(unknown, a).total_cmp(&strsim::jaro_winkler(unknown, b))
        })
    {
        return anyhow!(tr!(
            "unknown key `{key}`; the nearest known key is `{nearest}`{hint}",
            "`{key}` は不明なキーです。近いキーは `{nearest}` です{hint}"
        ));
    }
    anyhow!(tr!(
        "`{key}`: {cause}{hint}",
        "`{key}` の値が正しくありません（{cause}）{hint}"
    ))
}

fn validate(config: &Config) -> Result<()> {
    let target = config.coverage_threshold.target_percentage;
    ensure!(
        (0.0..=100.0).contains(&target),
        tr!(
            "`coverage_threshold.target_percentage` is {target}; give a number from 0 to 100",
            "`coverage_threshold.target_percentage` が {target} です。0〜100 の数を指定してください"
        )
    );
    ensure!(
        super::BROWSERS.contains(&config.default_browser.as_str()),
        tr!(
            "`default_browser` is `{}`; give one of {}",
            "`default_browser` が `{}` です。{} のいずれかを指定してください",
            config.default_browser,
            super::BROWSERS.join(", ")
        )
    );
    ensure!(
        config.max_iterations != Some(0),
        tr!(
            "`max_iterations` must be at least 1",
            "`max_iterations` は 1 以上にしてください"
        )
    );
    ensure!(
        config.timeout_seconds != Some(0),
        tr!(
            "`timeout_seconds` must be at least 1",
            "`timeout_seconds` は 1 以上にしてください"
        )
    );
    let systems = config
        .target_systems
        .iter()
        .map(|system| ("target_systems[].url", &system.url));
    let endpoint = config.playwright_agent.api_endpoint.iter();
    for (key, url) in systems.chain(endpoint.map(|url| ("playwright_agent.api_endpoint", url))) {
        web_url(url).map_err(|cause| anyhow!("`{key}`: {cause}"))?;
    }
    pattern!(VARIABLE, r"^[A-Za-z_][A-Za-z0-9_]*$");
    ensure!(
        config
            .secret_variables()
            .all(|name| VARIABLE.is_match(name)),
        tr!(
            "`credentials` and `drafts.values[].env` take the names of environment variables, such as TEST_PASS, not their values",
            "`credentials` と `drafts.values[].env` には、値ではなく TEST_PASS のような環境変数の名前を指定してください"
        )
    );
    let coverage = &config.coverage;
    for page in coverage.patterns.iter().chain(&coverage.known_pages) {
        ensure!(
            page.starts_with('/') || page.contains("://"),
            tr!(
                "the page `{page}` under `coverage` must start with `/`",
                "`coverage` のページ `{page}` は `/` で始めてください"
            )
        );
    }
    for (key, matcher, reason) in config.rules() {
        validate_rule(matcher, reason).with_context(|| format!("`{key}`"))?;
    }
    for (index, rule) in config.hazards.iter().enumerate() {
        require_a_condition(rule.matcher()).with_context(|| format!("`hazards[{index}]`"))?;
    }
    for (index, rule) in config.viewpoints.corrections.iter().enumerate() {
        let has_a_reason = !rule.reason.trim().is_empty();
        ensure!(
            has_a_reason,
            "`viewpoints.corrections[{index}]` needs a `reason`"
        );
    }
    for (index, rule) in config.drafts.values.iter().enumerate() {
        ensure!(
            rule.label.is_some() || rule.name.is_some() || rule.selector.is_some(),
            "`drafts.values[{index}]` needs a `label`, a `name` or a `selector`"
        );
        ensure!(
            rule.value.is_some() != rule.env.is_some(),
            tr!(
                "`drafts.values[{index}]` needs either a `value` or an `env`",
                "`drafts.values[{index}]` には `value` か `env` のどちらか一方が必要です"
            )
        );
    }
    ensure!(
        !config.proof.faults.is_empty(),
        tr!(
            "`proof.faults` needs at least one kind of fault",
            "`proof.faults` には故障の種類が 1 つ以上必要です"
        )
    );
    for (index, rule) in config.risk.iter().enumerate() {
        let scores = [rule.impact, rule.probability];
        ensure!(
            scores != [None, None] && scores.iter().flatten().all(|score| (1..=5).contains(score)),
            tr!(
                "`risk[{index}]` needs an impact or a probability, from 1 to 5",
                "`risk[{index}]` には 1〜5 の impact または probability が必要です"
            )
        );
    }
    Ok(())
}

fn require_a_condition(matcher: Matcher) -> Result<()> {
    if matcher.is_for_pages() && matcher.url.is_none() {
        bail!("give a `selector`, a `name` or a `url`");
    }
    Ok(())
}

fn validate_rule(matcher: Matcher, reason: &str) -> Result<()> {
    require_a_condition(matcher)?;
    ensure!(!reason.trim().is_empty(), "give a `reason`");
    Ok(())
}

fn warnings(config: &Config) -> Vec<String> {
    let mut warnings = Vec::new();
    if config.claude_api.temperature.is_some() {
        warnings.push(tr!(
            "`claude_api.temperature` has no effect: the API no longer takes it",
            "`claude_api.temperature` は API が受け付けなくなったため、使われません"
        ));
    }
    if config.claude_api.model.as_deref() == Some(super::RETIRED_MODEL) {
        warnings.push(tr!(
            "`claude_api.model` names {}, which is retired; {} is used instead",
            "`claude_api.model` の {} は提供が終了したため、{} を使います",
            super::RETIRED_MODEL,
            super::DEFAULT_MODEL
        ));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::parse;
    use crate::testing::{check, fixture, mutated_bytes, mutated_document};

    #[test]
    fn a_damaged_config_never_panics() {
        let json = fixture("inputs/config.json");
        check(500, mutated_document(json), |config| {
            // JSON is YAML too.
            for is_json in [true, false] {
                drop(parse(&config.bytes, is_json));
            }
        });
        let yaml = fixture("inputs/config.yml");
        parse(&yaml, false).unwrap();
        check(500, mutated_bytes(yaml), |config| {
            drop(parse(&config.bytes, false));
        });
    }
}
