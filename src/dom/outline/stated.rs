//! The limits that a field's label or hint states in words, such as "20文字以内".

use std::collections::BTreeMap;

use crate::config::typed::fold;
use crate::text::pattern;

/// Under the names of the attributes that would say the same.
pub fn limits(text: &str, is_a_number: bool) -> BTreeMap<String, String> {
    pattern!(
        LENGTH,
        r"(?x) (?:between\ )?(?<min>\d+)\ ?(?:文字)?\ ?(?:[〜~–-]|and|to|から)\ ?(?<max>\d+)\ ?(?:char|文字)
        | (?:at\ least|min(?:imum)?(?:\ of|\ is)?|最低)\ ?(?<min2>\d+)\ ?(?:char|文字)
        | (?<min3>\d+)\ ?(?:文字以上|characters\ (?:or\ more|min))
        | (?:at\ most|up\ to|max(?:imum)?(?:\ of|\ is)?|no\ more\ than|最大)\ ?(?<max2>\d+)\ ?(?:char|文字)
        | (?<max3>\d+)\ ?(?:文字(?:以内|以下|まで)|characters\ (?:or\ (?:fewer|less)|max))"
    );
    pattern!(
        RANGE,
        r"(?x) (?<min>\d+)\ ?\p{Han}?(?:[〜~–]|\ and\ |\ to\ |から)\ ?(?<max>\d+)
        | (?<min2>\d+)\p{Han}?以上 | (?<max2>\d+)\p{Han}?(?:以下|以内|まで)"
    );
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
