//! A frame's surroundings.

use super::css::SheetCache;
use super::css::media::Device;
use super::tree::CssText;

/// What a frame's rendering depends on, apart from its DOM.
pub struct Environment<'a> {
    /// The frame's own URL.
    pub url: &'a str,
    pub width: u32,
    pub height: u32,
    pub dark: bool,
    pub touch: bool,
    pub hover_focus: HoverFocus,
    pub test_id_attribute: &'a str,
    /// The sheet at an absolute URL.
    pub sheet_at: &'a dyn Fn(&str) -> Option<CssText>,
    pub cache: &'a SheetCache,
}

/// The indexes of the elements that are under the pointer and that have the focus, where known.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct HoverFocus {
    pub pointer: Option<usize>,
    pub focus: Option<usize>,
}

impl Environment<'_> {
    pub(super) fn device(&self) -> Device {
        Device {
            width: self.width,
            height: self.height,
            dark: self.dark,
            touch: self.touch,
        }
    }
}

pub const DEFAULT_TEST_ID: &str = "data-testid";
