//! What a field usually takes, by its type and its wording.

use std::sync::LazyLock;

use regex::RegexSet;

use crate::dom::outline::{Field, SecretKind};
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A day, so many days from today.
    Date(i32),
    Birthday,
    /// The app may refuse a value that it already has.
    Unique,
    /// The app may well check its form.
    Formatted,
    /// A text that is likely to find something.
    Search,
    Plain,
}

pub struct Sample {
    wording: &'static str,
    pub kind: Kind,
    en: &'static [&'static str],
    ja: &'static [&'static str],
}

const fn both(wording: &'static str, kind: Kind, values: &'static [&'static str]) -> Sample {
    each(wording, kind, values, values)
}

const fn each(
    wording: &'static str,
    kind: Kind,
    en: &'static [&'static str],
    ja: &'static [&'static str],
) -> Sample {
    Sample {
        wording,
        kind,
        en,
        ja,
    }
}

/// The first that fits is taken. Each has its likeliest value first, and `unique0` is a word that is new on each run.
#[rustfmt::skip]
const SAMPLES: [Sample; 35] = [
    both(r"\b(cc exp|expiry|mm yy)\b|有効期限", Kind::Plain, &["12/39", "12/2039", "{today+14:YYYY-MM-DD}"]),
    both(r"\b(cc csc|cvv|cvc|security code)\b|セキュリティコード", Kind::Plain, &["123"]),
    // A number that payment providers keep for tests, and never charge.
    both(r"\b(cc number|card ?(number|no))\b|カード番号", Kind::Formatted, &["4242424242424242"]),
    both(r"\be ?mails?\b|メール", Kind::Unique, &["sampleunique0@example.com"]),
    // No host has a name under `.test`.
    both(r"\b(url|uris?|website|homepage)\b|ホームページ", Kind::Formatted, &["https://example.test/"]),
    each(r"\b(tel|telephone|phone|mobile|fax)\b|電話|携帯", Kind::Formatted,
        &["2025550123", "202-555-0123", "+12025550123"], &["09000000000", "090-0000-0000", "0300000000"]),
    each(r"\b(postal|zip|postcode)\b|郵便番号|〒", Kind::Formatted, &["10001", "100-0001"], &["100-0001", "1000001"]),
    both(r"\b(birth\w*|bday|dob)\b|生年月日|誕生日", Kind::Birthday, &[]),
    both(r"\b(due|deadline|until|expir\w+|check ?out|(end|to|return) date)\b|期限|期日|終了日|チェックアウト", Kind::Date(14), &[]),
    both(r"\b(date|check ?in)\b|日付|年月日|日程|[^曜]日$|チェックイン", Kind::Date(7), &[]),
    both(r"\b(quantity|qty|amount|price|count|number of|hours|days|limit|port)\b|数量|金額|価格|数$", Kind::Plain, &["2", "10"]),
    both(r"\bage\b|年齢", Kind::Plain, &["30"]),
    both(r"\btime\b|時刻", Kind::Plain, &["10:30", "2"]),
    both(r"\bcolou?r\b", Kind::Plain, &["#336699"]),
    both(r"^(セイ|姓.*(カナ|フリガナ))|(カナ|フリガナ).*(姓|セイ)|\b(last|family|sei)\b.*\bkana\b", Kind::Plain, &["ミホン", "みほん"]),
    both(r"^(メイ|名 .*(カナ|フリガナ))|(カナ|フリガナ) (名|メイ)|\b(first|given|mei)\b.*\bkana\b", Kind::Plain, &["タロウ", "たろう"]),
    both(r"^(せい|姓.*(かな|ふりがな))|(かな|ふりがな).*(姓|せい)", Kind::Plain, &["みほん", "ミホン"]),
    both(r"^(めい|名 .*(かな|ふりがな))|(かな|ふりがな) (名|めい)", Kind::Plain, &["たろう", "タロウ"]),
    both(r"かな|ふりがな|よみ", Kind::Plain, &["みほん　たろう", "みほんたろう", "ミホンタロウ"]),
    both(r"\b(kana|furigana)\b|カナ|フリガナ|ヨミ", Kind::Plain, &["ミホン　タロウ", "ミホンタロウ", "みほんたろう"]),
    both(r"\b(slug|user ?name|login|handle|identifier|key)\b|ユーザー?(名| ?id)|アカウント名|識別子", Kind::Unique, &["sampleunique0"]),
    each(r"\b(last ?name|family name|surname)\b|^姓( |$)|名字|苗字", Kind::Plain, &["Sample"], &["見本"]),
    each(r"\b(first ?name|given name)\b|^名( |$)", Kind::Plain, &["Sam"], &["太郎"]),
    each(r"\b((full|your|guest|customer) ?name|cc name|name on card)\b|氏名|姓名|お名前|名義", Kind::Plain, &["Sam Sample"], &["見本 太郎", "見本太郎"]),
    each(r"\b(company|organization)$|会社名|法人名", Kind::Plain, &["Sample Company"], &["見本株式会社"]),
    each(r"\b(prefecture|province|address level1)\b|都道府県", Kind::Plain, &["New York", "NY"], &["東京都"]),
    each(r"\b(city|town|address level2)\b|市区町村", Kind::Plain, &["Sample City"], &["千代田区"]),
    each(r"\b(street|address line\d)\b|番地", Kind::Plain, &["1 Sample Street"], &["見本町1-2-3"]),
    each(r"\baddress\b|住所", Kind::Plain, &["1 Sample Street"], &["東京都千代田区見本町1-2-3"]),
    each(r"\b(search|query|q|keywords?|filter)\b|検索|キーワード", Kind::Search, &["a", "sample"], &["の", "a"]),
    each(r"\b(title|subject)\b|件名|題名|タイトル", Kind::Unique, &["Sample unique0"], &["見本unique0"]),
    each(r"\bname\b", Kind::Unique, &["Sample-unique0", "sampleunique0", "Sample"], &["見本unique0", "sampleunique0", "見本"]),
    both(r"名前", Kind::Unique, &["見本 太郎", "見本unique0"]),
    both(r"名称|名$", Kind::Unique, &["見本unique0", "sampleunique0"]),
    each(r"", Kind::Plain, &["Sample text unique0", "sampleunique0", "2"], &["見本の文章です unique0", "sampleunique0", "2"]),
];

const PASSWORD: Sample = both("", Kind::Plain, &["Sample-pass-2046", "Samplepass2046"]);

impl Sample {
    pub fn values(&self, is_japanese: bool) -> &'static [&'static str] {
        if is_japanese { self.ja } else { self.en }
    }

    /// Nothing is known of what the field takes.
    pub fn is_a_guess(&self) -> bool {
        self.wording.is_empty()
    }

    /// What the markup declares comes before the label, and the label before the `name`.
    pub fn of(field: &Field, label: &str) -> &'static Self {
        static WORDINGS: LazyLock<RegexSet> = LazyLock::new(|| {
            RegexSet::new(SAMPLES.map(|sample| sample.wording)).expect("valid patterns")
        });
        if field.secret == Some(SecretKind::Password) {
            return &PASSWORD;
        }
        let any = SAMPLES.len() - 1;
        let find = |said: &str| {
            let said = words(&said.replace("必須", "").replace("任意", ""));
            WORDINGS
                .matches(&said)
                .iter()
                .next()
                .filter(|&at| at != any)
        };
        let declared = match (&*field.kind, field.constraint("autocomplete")) {
            ("textarea" | "editable", _)
                if !label.contains("住所") && find(label) != find("address") =>
            {
                return &SAMPLES[any];
            }
            (kind @ ("email" | "url" | "tel" | "search"), _) => kind,
            (_, Some("name")) => "full name",
            (_, declared) => declared.unwrap_or_default(),
        };
        let [name, placeholder] =
            ["name", "placeholder"].map(|name| field.constraint(name).unwrap_or_default());
        // In `time_entry[comments]`, only the last word is the field's own.
        let others = [
            name.trim_end_matches(['[', ']'])
                .rsplit(['[', '.'])
                .next()
                .unwrap_or(name),
            placeholder,
        ];
        let mut said = [declared, label].into_iter().chain(others);
        &SAMPLES[said.find_map(find).unwrap_or(any)]
    }
}
