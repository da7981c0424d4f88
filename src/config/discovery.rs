//! The `discovery` section: the limits of `plan --sitemap` and `plan --crawl`.

use std::num::NonZeroU32;

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct DiscoveryConfig {
    /// How many URLs a crawl asks for.
    #[default(limit(200))]
    pub max_pages: NonZeroU32,
    #[default(limit(2048))]
    pub max_page_kib: NonZeroU32,
    /// For a crawl, and again for a sitemap with all its parts.
    #[default(limit(120))]
    pub max_seconds: NonZeroU32,
    #[default(limit(50))]
    pub max_sitemaps: NonZeroU32,
    /// How many URLs of one page, such as `/product/:id`, are asked for and kept.
    #[default(limit(3))]
    pub samples_per_pattern: NonZeroU32,
}

fn limit(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).expect("a limit above zero")
}
