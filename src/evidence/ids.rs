//! The ids of tests and squares, which files hold as text.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::text::hash;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(String);

        impl std::ops::Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self)
            }
        }
    };
}

id_type!(
    /// Project, file and full title path, as Playwright's list reporter prints them.
    TestId
);
id_type!(SquareId);

impl TestId {
    pub fn within(self, environment: &str) -> Self {
        if environment.is_empty() {
            self
        } else {
            Self(format!("({environment}) › {self}"))
        }
    }

    pub fn new(project: &str, file: &str, titles: &[String]) -> Self {
        let project = (!project.is_empty()).then(|| format!("[{project}]"));
        let file = (!file.is_empty()).then(|| file.to_owned());
        Self(project.iter().chain(&file).chain(titles).join(" › "))
    }
}

impl SquareId {
    pub fn page(pattern: &str) -> Self {
        Self(format!("page:{pattern}"))
    }

    /// `page` is `None` for a control that counts once for the whole app.
    pub fn control(page: Option<&str>, key: &str) -> Self {
        let hash = hash(format!("{}|{key}", page.unwrap_or("*")));
        Self(format!("control:{}", &hash[..12]))
    }

    /// `page` is `None` for a readout that counts once for the whole app.
    pub fn readout(page: Option<&str>, key: &str) -> Self {
        Self(Self::control(page, key).replace("control:", "readout:"))
    }

    pub fn is_readout(&self) -> bool {
        self.starts_with("readout:")
    }

    pub fn feature(name: &str) -> Self {
        Self(format!("feature:{name}"))
    }

    pub fn is_page(&self) -> bool {
        self.starts_with("page:")
    }
}
