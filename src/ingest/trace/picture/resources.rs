//! The sheets, images and fonts that a trace holds.

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use url::Url;

use super::css::Source;
use crate::dom::tree::CssText;
use crate::evidence::mask::Masker;
use crate::ingest::archive::Archive;
use crate::ingest::trace::events::NetworkEvent;
use crate::ingest::trace::model::Snapshot;
use crate::ingest::trace::snapshot_reader::SnapshotReader;
use crate::text::fingerprint;
use crate::urls::without_fragment;

const MAX_IMAGE_BYTES: usize = 40_000;
/// Enough for a font of icons, without which a button is blank, or spells out its icon's name.
const MAX_FONT_BYTES: usize = 500_000;

/// For the URL of each image and font, its media type and the entry that holds it.
pub struct Index(FxHashMap<String, (String, String)>);

impl Index {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        let mut entries = FxHashMap::default();
        for name in archive.names_ending(".network") {
            archive.for_each_line(&name, |line| {
                let event = serde_json::from_str::<NetworkEvent>(line);
                if let Some(exchange) = event.ok().and_then(|event| event.snapshot)
                    && exchange.response.status == 200
                    && let (url, content) = (exchange.request.url, exchange.response.content)
                    && let Some(kind) = media_type(&content.mime_type, &url)
                    && let Some(entry) = content.entry()
                {
                    entries.insert(url, (kind, entry));
                }
                Ok(())
            })?;
        }
        Ok(Self(entries))
    }
}

/// Servers often call a font `application/octet-stream`, and a browser needs no type for one.
fn media_type(declared: &str, url: &str) -> Option<String> {
    crate::text::pattern!(IMAGE, r"^image/[a-z0-9.+-]+");
    crate::text::pattern!(FONT, r"\.(woff2?|[ot]tf)($|\?)");
    match IMAGE.find(declared) {
        Some(kind) => Some(kind.as_str().to_owned()),
        None => (declared.contains("font") || FONT.is_match(url)).then(|| "font/woff2".to_owned()),
    }
}

pub struct Resources<'a, 'v> {
    pub index: &'a Index,
    pub reader: &'a SnapshotReader<'v>,
    pub snapshot: &'a Snapshot,
    pub masker: &'a Masker,
}

impl Resources<'_, '_> {
    /// Equal wherever a URL stands for the same file.
    pub fn identity(&self, url: &Url) -> u64 {
        let address = without_fragment(url.as_str());
        let sheet = self.reader.sheet_entry(self.snapshot, address);
        fingerprint((address, sheet, self.index.0.get(address)))
    }

    fn body(&self, url: &Url) -> Option<(String, Vec<u8>)> {
        let address = without_fragment(url.as_str());
        let Some(inline) = address.strip_prefix("data:") else {
            let (kind, entry) = self.index.0.get(address)?;
            return Some((kind.clone(), self.reader.entry(entry)?));
        };
        let (declared, body) = inline.split_once(',')?;
        let bytes: Vec<u8> = percent_decode_str(body).collect();
        let bytes = if declared.ends_with(";base64") {
            BASE64_STANDARD.decode(bytes).ok()?
        } else {
            bytes
        };
        Some((media_type(declared, "")?, bytes))
    }
}

impl Source for Resources<'_, '_> {
    fn sheet(&self, url: &Url) -> Option<CssText> {
        let address = without_fragment(url.as_str());
        match address.strip_prefix("data:text/css,") {
            Some(css) => Some(CssText::new(
                percent_decode_str(css).decode_utf8_lossy().into(),
            )),
            None => self.reader.sheet(self.snapshot, address),
        }
    }

    fn inline(&self, url: &Url) -> Option<String> {
        let (kind, mut bytes) = self.body(url)?;
        let limit = if kind.starts_with("font") {
            MAX_FONT_BYTES
        } else {
            MAX_IMAGE_BYTES
        };
        if bytes.is_empty() || bytes.len() > limit {
            return None;
        }
        if kind.contains("svg") {
            // It is text, and once encoded it could not be searched for secrets.
            bytes = self
                .masker
                .mask_known(&String::from_utf8_lossy(&bytes))
                .into();
        }
        Some(format!(
            "data:{kind};base64,{}",
            BASE64_STANDARD.encode(bytes)
        ))
    }
}
