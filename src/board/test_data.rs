//! Data that the tests made, which a fresh app and the next run do not have.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Places;
use super::recordings::Examined;
use super::route_secrets::RouteSecrets;
use crate::dom::outline::Control;
use crate::evidence::recording::{Call, Recording};
use crate::judge::volatile::{TypedWord, is_id, made_up_word, unique_suffix};
use crate::text::words;
use crate::urls::pattern::tidy;
use crate::urls::without_query;

/// The names, slugs and records that the tests made.
#[derive(Default)]
pub struct TestData<'e> {
    pub secrets: RouteSecrets<'e>,
    /// The random words and timestamps that tests put into names, in lower case.
    suffixes: FxHashSet<String>,
    /// The segments of paths that are made from what a test entered.
    slugs: FxHashSet<String>,
    /// The path of each record and the key of each control of one, with the recording that made it, if one did.
    makers: FxHashMap<String, Option<&'e Recording>>,
    /// The paths of the records that a test's opening made, and whose addresses differ on each run.
    prepared: FxHashMap<String, &'e Recording>,
}

/// The beginnings of a path that end in a record's id or slug.
fn records<'p>(path: &'p str, slugs: &FxHashSet<String>) -> impl Iterator<Item = &'p str> {
    let of_records = beginnings(path).filter(|(_, last)| is_id(last) || slugs.contains(*last));
    of_records.map(|(start, _)| start)
}

/// The beginnings of a path, each with its last segment.
fn beginnings(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = path.match_indices('/').map(|(at, _)| at);
    let starts = ends.chain([path.len()]).map(|end| &path[..end]);
    starts.map(|start| (start, start.rsplit('/').next().unwrap_or_default()))
}

/// In an address that a test built from a result, the first segment that neither its code nor another test's opening has is that result.
fn prepared<'e>(places: &Places, recordings: &[Examined<'e>]) -> FxHashMap<String, &'e Recording> {
    let mut opened = Vec::new();
    for examined in recordings {
        let recording = examined.recording();
        for (at, code) in recording.opened_results() {
            let place = recording.steps[at]
                .value
                .as_deref()
                .and_then(|url| places.of(url));
            opened.extend(place.map(|place| (tidy(&place.address), code, recording)));
        }
    }
    let openings = opened.iter().flat_map(|(path, _, recording)| {
        beginnings(path).map(|(start, _)| (start, std::ptr::from_ref(*recording)))
    });
    let openings = openings.unique().counts_by(|(start, _)| start);
    let results = opened.iter().filter_map(|(path, code, recording)| {
        let is_a_result =
            |(start, last): &(&str, &str)| !code.contains(last) && openings[start] == 1;
        Some((beginnings(path).find(is_a_result)?.0.to_owned(), *recording))
    });
    results.collect()
}

/// The names that a test's code puts into an address after a folder, as in `/users/${user.name}`.
fn names_from_results(recording: &Recording) -> impl Iterator<Item = String> {
    recording.opened_results().flat_map(|(at, code)| {
        let url = recording.steps[at].value.as_deref().unwrap_or_default();
        let pairs = without_query(url).split('/').tuple_windows();
        let filled_in = pairs
            .filter(|(folder, name)| code.contains(&format!("/{folder}/")) && !code.contains(name));
        filled_in.map(|(_, name)| name.to_owned())
    })
}

/// What a test typed in the open, with the index of each step.
fn typed(recording: &Recording) -> impl Iterator<Item = (usize, &str)> {
    let steps = recording.steps.iter().enumerate().filter(|(_, step)| {
        matches!(step.call, Call::Fill | Call::Type | Call::Upload) && step.secret.is_none()
    });
    steps.filter_map(|(at, step)| Some((at, step.value.as_deref()?)))
}

/// The words that a test made up, in lower case.
fn made_up_by(examined: &Examined) -> Vec<String> {
    let recording = examined.recording();
    let mut made_up = Vec::new();
    for (at, value) in typed(recording) {
        let Some(word) = made_up_word(value) else {
            continue;
        };
        let views = recording.views.iter();
        let earlier = views.take_while(|view| view.after as usize <= at);
        let mut shown = earlier.flat_map(|view| recording.controls_in(view));
        let typed = TypedWord {
            word,
            value,
            started_at: recording.started_at,
            was_shown: shown.any(|control| control.name.contains(word)),
            was_sent: examined.writes.iter().any(|(step, _)| *step >= at)
                && Some(value) != examined.account,
        };
        if typed.is_made_up() {
            made_up.push(word.to_lowercase());
        }
    }
    made_up
}

fn suffixes<'e>(recordings: &[Examined<'e>]) -> FxHashSet<String> {
    let of_recording = |examined: &Examined<'e>| {
        let words = made_up_by(examined).into_iter();
        words
            .map(|word| (word, examined.recorded.test))
            .collect_vec()
    };
    // What two tests typed is a constant.
    let tests = recordings
        .iter()
        .flat_map(of_recording)
        .unique()
        .counts_by(|(suffix, _)| suffix);
    tests
        .into_iter()
        .filter(|(_, tests)| *tests == 1)
        .map(|(suffix, _)| suffix)
        .collect()
}

impl<'e> TestData<'e> {
    pub fn new(places: &Places, recordings: &[Examined<'e>]) -> Self {
        let mut data = Self {
            secrets: RouteSecrets::new(recordings.iter().map(Examined::recording)),
            suffixes: suffixes(recordings),
            prepared: prepared(places, recordings),
            slugs: recordings
                .iter()
                .flat_map(|own| names_from_results(own.recording()))
                .collect(),
            ..Self::default()
        };
        let mut segments = FxHashSet::default();
        for examined in recordings
            .iter()
            .sorted_by_key(|examined| examined.recording().started_at)
        {
            data.follow(examined, places, &mut segments);
        }
        // No test names a record by its id unless the record is always there.
        for examined in recordings {
            let unchanged = &examined.recording().steps
                [..examined.first_write().min(examined.recording().steps.len())];
            let opened = unchanged
                .iter()
                .filter(|step| step.call == Call::Goto)
                .filter_map(|step| places.of(step.value.as_deref()?));
            for place in opened {
                records(&tidy(&place.address), &FxHashSet::default()).for_each(|record| {
                    data.makers.remove(record);
                });
            }
        }
        data
    }

    fn follow(
        &mut self,
        examined: &Examined<'e>,
        places: &Places,
        segments: &mut FxHashSet<String>,
    ) {
        let recording = examined.recording();
        // Each value with the write that sent it.
        let sent = typed(recording).filter(|(_, value)| Some(*value) != examined.account);
        let sent = sent
            .filter_map(|(at, value)| {
                Some((
                    examined.writes.iter().find(|(step, _)| *step >= at)?.0,
                    words(value),
                ))
            })
            .collect_vec();
        let mut met = FxHashSet::default();
        for view in &recording.views {
            let last_operation = recording
                .steps
                .iter()
                .take(view.after as usize)
                .rposition(|step| step.operates() || step.call == Call::Request);
            let maker = examined
                .writes
                .iter()
                .any(|(step, _)| Some(*step) == last_operation)
                .then_some(recording);
            let controls: Vec<_> = view
                .controls
                .iter()
                .filter(|&&at| met.insert(at))
                .filter_map(|&at| recording.control(Some(at)))
                .collect();
            let urls = controls
                .iter()
                .filter_map(|control| control.href.as_ref())
                .chain([&view.url]);
            for path in urls.filter_map(|url| Some(tidy(&places.of(url)?.address))) {
                for segment in path
                    .split('/')
                    .filter(|segment| !segments.contains(*segment))
                    .collect_vec()
                {
                    segments.insert(segment.to_owned());
                    let is_made_of = |(step, value): &(usize, String)| {
                        *step < view.after as usize && value.len() > 2 && *value == words(segment)
                    };
                    if sent.iter().any(is_made_of) && segment.contains(char::is_alphabetic) {
                        self.slugs.insert(segment.to_owned());
                    }
                }
                for record in records(&path, &self.slugs) {
                    self.makers.entry(record.to_owned()).or_insert(maker);
                }
            }
            for control in controls
                .iter()
                .filter(|control| control.traits.in_record && control.href.is_none())
            {
                self.makers.entry(control.key.clone()).or_insert(maker);
            }
        }
    }

    pub fn made_up_slugs(&self) -> FxHashSet<String> {
        self.slugs
            .iter()
            .filter(|slug| self.is_quoted_in(slug))
            .cloned()
            .collect()
    }

    /// Whether a segment of a path is the name that a test gave a record.
    pub fn is_slug(&self, segment: &str) -> bool {
        self.slugs.contains(segment) || unique_suffix(segment).is_some()
    }

    /// The words in a text by which tests made their names unique.
    pub fn suffixes_in<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
        let candidates = words
            .flat_map(|word| [word, word.trim_start_matches(char::is_alphabetic)])
            .dedup();
        candidates.filter(|word| word.len() > 4 && self.suffixes.contains(&word.to_lowercase()))
    }

    pub fn is_quoted_in(&self, text: &str) -> bool {
        self.suffixes_in(text).next().is_some()
    }

    /// The recordings that made the records that an address names.
    pub fn makers_of(&self, address: &str) -> Vec<&'e Recording> {
        let path = tidy(address);
        records(&path, &self.slugs)
            .filter_map(|record| *self.makers.get(record)?)
            .chain(self.preparer_of(&path))
            .collect()
    }

    fn preparer_of(&self, path: &str) -> Option<&'e Recording> {
        beginnings(path).find_map(|(start, _)| self.prepared.get(start).copied())
    }

    /// Whether an address has an id that the app gave out during the run.
    pub fn has_new_id(&self, address: &str) -> bool {
        let (path, no_slugs) = (tidy(address), FxHashSet::default());
        self.preparer_of(&path).is_some()
            || records(&path, &no_slugs)
                .any(|record| self.makers.get(record).is_some_and(Option::is_some))
    }

    /// The recording that made the first record that has this control.
    pub fn maker_of(&self, control: &Control) -> Option<&'e Recording> {
        if !control.traits.in_record {
            return None;
        }
        *self.makers.get(&control.key)?
    }
}
