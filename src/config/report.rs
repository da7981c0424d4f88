//! The `report` keys.

use serde::Deserialize;
use smart_default::SmartDefault;

#[derive(Debug, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ReportConfig {
    /// Whether pictures of pages and screenshots of failures are stored and shown.
    #[default(true)]
    pub pictures: bool,
    /// How much all of these may add to the HTML report.
    #[default(10_000)]
    pub picture_budget_kb: u32,
    /// How much the tests' last screenshots may add to the workbook.
    #[default(20_000)]
    pub workbook_picture_budget_kb: u32,
}

impl ReportConfig {
    pub fn workbook_picture_bytes(&self) -> usize {
        if self.pictures {
            self.workbook_picture_budget_kb as usize * 1000
        } else {
            0
        }
    }

    pub fn picture_budget_bytes(&self) -> usize {
        self.picture_budget_kb as usize * 1000
    }
}
