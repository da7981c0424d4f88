//! The limits that a field's label or hint states in words, such as "20文字以内".

use std::collections::BTreeMap;

use crate::config::typed::fold;
use crate::text::pattern;
use crate::words::{AT_LEAST, AT_MOST, CHARACTERS, Concept, OR_FEWER, OR_MORE, RANGE_LINK};

/// Under the names of the attributes that would say the same.
pub fn limits(text: &str, is_a_number: bool) -> BTreeMap<String, String> {
    pattern!(LENGTH, &{
        let concepts = [
            &CHARACTERS,
            &RANGE_LINK,
            &AT_LEAST,
            &AT_MOST,
            &OR_MORE,
            &OR_FEWER,
        ];
        let [unit, link, at_least, at_most, or_more, or_fewer] = concepts.map(Concept::any);
        [
            format!(r"(?<min>\d+) ?{unit}? ?(?:[〜~–-]|{link}) ?(?<max>\d+) ?{unit}"),
            format!(r"{at_least} ?(?<min2>\d+) ?{unit}"),
            format!(r"(?<min3>\d+) ?{unit} ?{or_more}"),
            format!(r"{at_most} ?(?<max2>\d+) ?{unit}"),
            format!(r"(?<max3>\d+) ?{unit} ?{or_fewer}"),
        ]
        .join("|")
    });
    // Without a unit, an English "5 min" is a time, so only the Japanese endings count.
    pattern!(RANGE, &{
        let link = RANGE_LINK.bounded();
        [
            format!(r"(?<min>\d+) ?\p{{Han}}?(?:[〜~–]|{link}) ?(?<max>\d+)"),
            format!(r"(?<min2>\d+)\p{{Han}}?{}", OR_MORE.japanese()),
            format!(r"(?<max2>\d+)\p{{Han}}?{}", OR_FEWER.japanese()),
        ]
        .join("|")
    });
    if !text.contains(char::is_numeric) {
        return BTreeMap::new();
    }
    let (rule, ending) = if is_a_number {
        (&RANGE, "")
    } else {
        (&LENGTH, "length")
    };
    let text = fold(text).replace(',', "");
    let groups = rule.captures_iter(&text).flat_map(|found| {
        let names = rule.capture_names().flatten();
        names.filter_map(move |name| {
            Some((
                format!("{}{ending}", &name[..3]),
                found.name(name)?.as_str().to_owned(),
            ))
        })
    });
    groups.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn limits_are_read_from_english_and_japanese_hints() {
        for (text, is_a_number, expected) in [
            ("２０文字以内で入力してください", false, "maxlength=20"),
            (
                "8文字以上1,000文字以下",
                false,
                "maxlength=1000 minlength=8",
            ),
            (
                "Length between 1 and 100 characters.",
                false,
                "maxlength=100 minlength=1",
            ),
            ("Must be at least 8 characters long.", false, "minlength=8"),
            ("1〜9名", true, "max=9 min=1"),
            ("例: 100-0001", false, ""),
            ("Room 12", true, ""),
        ] {
            let limits = super::limits(text, is_a_number).into_iter();
            let limits: Vec<_> = limits
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            assert_eq!(limits.join(" "), expected, "{text}");
        }
    }
}
