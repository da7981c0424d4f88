//! Sitemaps, sitemap indexes and lists of URLs, plain or gzipped.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use url::Url;

use super::crawl::Samples;
use super::site::Site;
use crate::board::places::Places;
use crate::config::Config;
use crate::evidence::Discovery;
use crate::judge::purpose::harm;
use crate::lang::tr;
use crate::text::{decode, pattern, shorten};
use crate::urls::{self, web_url};

/// The sitemap protocol's own limit for one file, uncompressed.
const MAX_BYTES: u64 = 50 << 20;
const MAX_URLS: usize = 500_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sitemap {
    #[serde(rename = "url")]
    pages: Vec<Entry>,
    #[serde(rename = "sitemap")]
    parts: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    loc: String,
}

/// The URLs and paths that `source` lists. An index often names the production site, so its parts are
/// looked for where it is itself: on the same origin, or in the same folder.
pub fn read(source: &str, config: &Config) -> Result<Vec<String>> {
    let remote = web_url(source)
        .ok()
        .map(|url| (Site::new(&url, config, MAX_BYTES), url));
    let load = |part: Option<&str>| match &remote {
        Some((site, url)) => {
            ensure!(
                !site.is_out_of_time(),
                tr!(
                    "the time is up; raise `discovery.max_seconds`",
                    "時間切れです。`discovery.max_seconds` を増やしてください"
                )
            );
            let response = site.get_file(&url.join(part.unwrap_or_default())?)?;
            ensure!(
                response.is_success(),
                tr!(
                    "the server answered {}",
                    "サーバーの応答は {} でした",
                    response.status
                )
            );
            Ok(response.body)
        }
        None => {
            let name = part.and_then(|part| part.split('?').next()?.rsplit(['/', '\\']).next());
            let path = name.map_or_else(
                || source.into(),
                |name| Path::new(source).with_file_name(name),
            );
            let file = std::fs::File::open(&path);
            read_bounded(if part.is_some() {
                file.with_context(|| {
                    tr!(
                        "save it as {}, or give the index by URL",
                        "{} として保存するか、インデックスを URL で指定してください",
                        path.display()
                    )
                })?
            } else {
                file?
            })
        }
    };
    let limit = config.discovery.max_sitemaps.get() as usize;
    let (mut queue, mut seen, mut pages) = (VecDeque::from([None]), BTreeSet::new(), Vec::new());
    while let Some(part) = queue.pop_front() {
        let part: Option<String> = part;
        let sitemap = load(part.as_deref())
            .and_then(parse)
            .map_err(|cause| match &part {
                Some(part) => cause.context(tr!("its part {part}", "分割ファイル {part}")),
                None => cause,
            })?;
        pages.extend(
            sitemap
                .pages
                .into_iter()
                .map(|page| page.loc.trim().to_owned()),
        );
        let parts = sitemap
            .parts
            .into_iter()
            .map(|part| part.loc.trim().to_owned());
        queue.extend(parts.filter(|part| seen.insert(part.clone())).map(Some));
        ensure!(
            seen.len() <= limit,
            tr!(
                "it has more than {limit} parts; give some of them, or raise `discovery.max_sitemaps`",
                "分割ファイルが {limit} 個を超えています。一部だけを指定するか、`discovery.max_sitemaps` を増やしてください"
            )
        );
        ensure!(
            pages.len() <= MAX_URLS,
            tr!(
                "it lists more than the limit of {MAX_URLS} URLs; give some of its parts",
                "URL が上限の {MAX_URLS} 件を超えています。分割ファイルの一部だけを指定してください"
            )
        );
    }
    ensure!(
        !pages.is_empty(),
        tr!("it lists no page", "ページが 1 件も載っていません")
    );
    Ok(pages)
}

fn read_bounded(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        tr!(
            "it is larger than the limit of 50 MiB",
            "サイズが上限の 50 MiB を超えています"
        )
    );
    Ok(bytes)
}

fn parse(mut bytes: Vec<u8>) -> Result<Sitemap> {
    pattern!(
        ROOT,
        r"(?s)^(\s|<\?.*?\?>|<!--.*?-->)*<(\w+:)?(urlset|sitemapindex)\b"
    );
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = read_bounded(flate2::read::MultiGzDecoder::new(&bytes[..]))
            .context(tr!("cannot unpack it", "展開できません"))?;
    }
    let text = decode(&bytes)?;
    if !text.trim_start().starts_with('<') {
        return parse_list(&text);
    }
    ensure!(
        ROOT.is_match(&text),
        tr!(
            "it is markup, but no sitemap: its root is neither `urlset` nor `sitemapindex`",
            "サイトマップではありません。ルート要素が `urlset` でも `sitemapindex` でもありません"
        )
    );
    let sitemap: Sitemap = quick_xml::de::from_str(text.trim_start()).context(tr!(
        "its XML is cut off or malformed",
        "XML が途中で切れているか、形式が正しくありません"
    ))?;
    if let Some(Entry { loc }) = sitemap
        .pages
        .iter()
        .find(|page| !is_address(page.loc.trim()))
    {
        bail!(tr!(
            "`{}` is neither a whole URL nor a path that starts with /",
            "`{}` は完全な URL でも、/ で始まるパスでもありません",
            shorten(loc, 100)
        ));
    }
    Ok(sitemap)
}

fn is_address(text: &str) -> bool {
    text.starts_with('/') || web_url(text).is_ok()
}

fn parse_list(text: &str) -> Result<Sitemap> {
    let mut sitemap = Sitemap::default();
    for (line, number) in text.replace("\r\n", "\n").split(['\r', '\n']).zip(1..) {
        // A spreadsheet may quote its one column.
        let line = line.trim().trim_matches('"');
        if !line.is_empty() && !line.starts_with('#') {
            ensure!(
                is_address(line),
                tr!(
                    "line {number} is neither a whole URL nor a path that starts with /",
                    "{number} 行目は完全な URL でも、/ で始まるパスでもありません"
                )
            );
            sitemap.pages.push(Entry {
                loc: line.to_owned(),
            });
        }
    }
    Ok(sitemap)
}

/// A few URLs of each of the app's pages. If none is on the app's origin, the commonest origin stands for it.
pub fn sample(listed: Vec<String>, config: &Config, places: &Places) -> Vec<Discovery> {
    let origin = |page: &str| Some(Url::parse(page).ok()?.origin().ascii_serialization());
    let mut origins: BTreeMap<String, usize> = BTreeMap::new();
    for origin in listed.iter().filter_map(|page| origin(page)) {
        *origins.entry(origin).or_default() += 1;
    }
    let is_the_apps = |origin: &String| {
        places
            .of(origin)
            .is_some_and(|place| place.address.starts_with('/'))
    };
    let commonest = origins
        .iter()
        .max_by_key(|(_, pages)| **pages)
        .map(|(origin, _)| origin);
    let stand_in = commonest.filter(|_| !origins.keys().any(is_the_apps));
    let mut samples = Samples::new(config);
    let is_kept = |page: &String| {
        let place = if origin(page).as_ref() == stand_in {
            places.named_on_any_origin(page)
        } else {
            places.named(page)
        };
        place.is_some_and(|place| {
            !urls::is_download(&place.pattern)
                && !harm::signs_out(&place.address)
                && samples.admit(&place)
        })
    };
    listed
        .into_iter()
        .filter(is_kept)
        .map(|url| Discovery { url, status: None })
        .collect()
}
