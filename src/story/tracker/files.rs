//! Stories as Markdown files: `usNNN-slug/story.md`, with `tasks/` and `comments/` beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex::Captures;

use super::{TaskText, Tracker, Wanted, no_single_story, split_title, story_number};
use crate::lang::tr;
use crate::story::issue::{Comment, Issue, Status, TrackedStory};
use crate::story::markdown::{self, Line};
use crate::story::phrase::{key, value_of};
use crate::text::{decode, pattern, words};
use crate::words::{self, Concept, LABELS_LABEL, STATUS_LABEL};
use crate::workspace::files;

const MAX_FILE_BYTES: u64 = 1 << 20;

pub struct Files<'a> {
    pub folder: &'a Path,
    /// The time, as in `2026-01-31T09:00:00Z`.
    pub now: String,
}

pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let metadata = std::fs::metadata(path)?;
        ensure!(
            metadata.is_file(),
            tr!("it is not a file", "ファイルではありません")
        );
        ensure!(
            metadata.len() <= MAX_FILE_BYTES,
            tr!(
                "it is larger than the limit of 1 MiB",
                "サイズが上限の 1 MiB を超えています"
            )
        );
        let text = decode(&std::fs::read(path)?)?.into_owned();
        markdown::check_depth(&text)?;
        Ok(text)
    };
    read().with_context(|| shown(path))
}

fn shown(path: &Path) -> String {
    path.display().to_string().replace('\\', "/")
}

/// What is in `folder` under this name, in any letter case.
fn child(folder: &Path, name: &str) -> PathBuf {
    let found = files::names_in(&folder.join("."))
        .into_iter()
        .find(|own| own.eq_ignore_ascii_case(name));
    folder.join(found.as_deref().unwrap_or(name))
}

fn documents(folder: &Path) -> Vec<PathBuf> {
    let names = files::names_in(folder).into_iter();
    let documents =
        names.filter(|name| name.to_lowercase().ends_with(".md") && !name.starts_with('.'));
    documents.map(|name| folder.join(name)).collect()
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The id in a name such as `us001-coupon` or `T003-tests.md`.
fn id_in_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().replace('_', "-");
    Some(split_title(&format!("{name} "))?.0)
}

fn read_issue(path: &Path) -> Result<Issue> {
    let body = read_text(path)?;
    let lines = markdown::read(&body);
    let heading = lines
        .iter()
        .find(|line| line.level().is_some())
        .map_or("", |line| &line.text);
    let named = id_in_name(path).or_else(|| id_in_name(parent(path)));
    let (id, title) = match split_title(heading) {
        Some((id, title)) if named.as_ref().is_none_or(|named| key(named) == key(&id)) => {
            (id, title)
        }
        _ => (named.unwrap_or_default(), heading),
    };
    let labels = metadata(&lines, &LABELS_LABEL)
        .unwrap_or_default()
        .split([',', '，', '、', ';', ' ']);
    Ok(Issue {
        id,
        handle: shown(path),
        url: shown(path),
        title: title.to_owned(),
        status: Status::named(metadata(&lines, &STATUS_LABEL).unwrap_or_default()),
        labels: labels
            .filter(|label| !label.is_empty())
            .map(str::to_owned)
            .collect(),
        body,
    })
}

/// Several fields may share a line, with bars between them.
fn metadata<'a>(lines: &'a [Line], label: &Concept) -> Option<&'a str> {
    let mut fields = lines
        .iter()
        .filter(|line| line.shape != markdown::Shape::Code)
        .flat_map(|line| line.text.split('|'));
    fields.find_map(|field| value_of(field, &[label]))
}

impl Files<'_> {
    /// The Linear team that the board names.
    pub fn team_id(&self) -> Option<String> {
        let board = markdown::read(&read_text(&child(self.folder, "kanban_board.md")).ok()?);
        let in_table = || {
            board.iter().find_map(|line| match &line.shape {
                markdown::Shape::Row(cells)
                    if words::TEAM_ID_LABEL.is_all_of(&key(cells.first()?)) =>
                {
                    cells.get(1).map(String::as_str)
                }
                _ => None,
            })
        };
        let value = metadata(&board, &words::TEAM_ID_LABEL).or_else(in_table)?;
        Some(value.split(' ').next()?.trim_matches('`').to_owned()).filter(|id| !id.is_empty())
    }

    fn story_paths(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.folder)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        entries
            .filter(|entry| entry.file_name().eq_ignore_ascii_case("story.md"))
            .map(walkdir::DirEntry::into_path)
            .collect()
    }

    /// Another story's file that cannot be read is no reason to stop.
    fn with_id(&self, wanted: &str) -> Result<Option<Issue>> {
        let is_wanted = |id: &str| {
            key(id) == key(wanted)
                || story_number(id).is_some_and(|number| Some(number) == story_number(wanted))
        };
        let id_of =
            |path: &Path| id_in_name(parent(path)).or_else(|| Some(read_issue(path).ok()?.id));
        let mut paths = self.story_paths();
        paths.retain(|path| id_of(path).is_some_and(|id| is_wanted(&id)));
        if let [first, second, ..] = &paths[..] {
            bail!(tr!(
                "both {} and {} are that story; give the path of one",
                "{} と {} の両方がそのストーリーに当たります。パスで指定してください",
                shown(first),
                shown(second)
            ));
        }
        paths.first().map(|path| read_issue(path)).transpose()
    }

    fn find(&self, wanted: &Wanted) -> Result<Issue> {
        let folder = shown(self.folder);
        match *wanted {
            Wanted::Named(name) => match PathBuf::from(name.replace('\\', "/")) {
                path if path.is_dir() => read_issue(&child(&path, "story.md")),
                path if path.exists() || path.components().count() > 1 => read_issue(&path),
                _ => self.with_id(name)?.with_context(|| tr!("{folder} has no story {name}; give the path of its story.md, or set `tracker.folder`", "{folder} にストーリー {name} がありません。story.md のパスを指定するか、`tracker.folder` を設定してください")),
            },
            Wanted::Current { branch } => {
                if let Some(story) = story_number(branch).map(|_| self.with_id(branch)).transpose()?.flatten() {
                    return Ok(story);
                }
                let mut stories: Vec<_> = self.story_paths().iter().map(|path| read_issue(path)).collect::<Result<_>>()?;
                stories.retain(|story| story.status == Status::ToReview);
                match &stories[..] {
                    [only] => Ok(only.clone()),
                    _ => Err(no_single_story(&stories.iter().map(|story| story.id.as_str()).collect::<Vec<_>>(), &folder)),
                }
            }
        }
    }
}

/// Keeps the line endings that the file had.
fn rewrite(task: &Issue, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let path = Path::new(&task.handle);
    let old = read_text(path)?;
    let new = change(&old.replace("\r\n", "\n")).with_context(|| task.url.clone())?;
    files::write(
        path,
        if old.contains("\r\n") {
            new.replace('\n', "\r\n")
        } else {
            new
        },
    )
}

impl Tracker for Files<'_> {
    fn read(&self, wanted: &Wanted) -> Result<TrackedStory> {
        let story = self.find(wanted)?;
        ensure!(
            !story.id.is_empty(),
            tr!(
                "{} has no id; start it with a heading such as `# US001: Title`",
                "{} に ID がありません。`# US001: タイトル` のような見出しで始めてください",
                story.url
            )
        );
        let folder = parent(Path::new(&story.handle));
        let task = |path: &PathBuf| {
            let task = read_issue(path)?;
            let stem = || {
                path.file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned()
            };
            Ok(Issue {
                id: if task.id.is_empty() { stem() } else { task.id },
                ..task
            })
        };
        let comment = |path: &PathBuf| {
            Ok(Comment {
                place: shown(path),
                body: read_text(path)?,
            })
        };
        Ok(TrackedStory {
            tasks: documents(&child(folder, "tasks"))
                .iter()
                .map(task)
                .collect::<Result<_>>()?,
            comments: documents(&child(folder, "comments"))
                .iter()
                .map(comment)
                .collect::<Result<_>>()?,
            story,
        })
    }

    fn create(&self, story: &Issue, TaskText { title, body }: &TaskText) -> Result<Issue> {
        let folder = child(parent(Path::new(&story.handle)), "tasks");
        let numbers = documents(&folder).into_iter().filter_map(|path| {
            key(&id_in_name(&path)?)
                .strip_prefix('t')?
                .parse::<u32>()
                .ok()
        });
        let number = u64::from(numbers.max().unwrap_or_default()) + 1;
        let about = words(&story.title);
        let slug: Vec<_> = ["tests"]
            .into_iter()
            .chain(
                about
                    .split(' ')
                    .filter(|word| word.is_ascii() && (1..20).contains(&word.len()))
                    .take(5),
            )
            .collect();
        let path = folder.join(format!("T{number:03}-{}.md", slug.join("-")));
        let lines = markdown::read(&story.body);
        let epic = metadata(&lines, &words::EPIC_LABEL)
            .map(|epic| format!("**Epic:** {}\n", markdown::escape(epic)))
            .unwrap_or_default();
        let (id, title) = (&story.id, markdown::escape(title));
        let date = self.now.split('T').next().unwrap_or_default();
        files::write(
            &path,
            format!(
                "# {title}\n\n**Status:** Backlog\n**Labels:** tests\n{epic}**Story:** {id}\n**Created:** {date}\n\n{body}"
            ),
        )?;
        read_issue(&path)
    }

    fn update(&self, task: &Issue, TaskText { title, body }: &TaskText) -> Result<()> {
        rewrite(task, |old| {
            let head: Vec<_> = old
                .lines()
                .take_while(|line| !line.starts_with("##"))
                .filter(|line| !line.starts_with('#'))
                .collect();
            let mut head = head.join("\n").trim().to_owned();
            for (label, name, value) in [
                (&STATUS_LABEL, "Status", &task.status.to_string()),
                (&LABELS_LABEL, "Labels", &task.labels.join(", ")),
            ] {
                if metadata(&markdown::read(&head), label).is_none() {
                    head.push_str(&format!("\n**{name}:** {value}"));
                }
            }
            Ok(format!("# {}\n\n{head}\n\n{body}", markdown::escape(title)))
        })
    }

    fn cancel(&self, task: &Issue) -> Result<()> {
        pattern!(FIELD, r"([^|:：]+)([:：][*_ 　]*)[^|\n]*[^|\n\r*_ ]");
        let is_the_status = |field: &Captures| STATUS_LABEL.is_all_of(&key(&field[1]));
        let canceled = |field: &Captures| {
            if is_the_status(field) {
                format!("{}{}Canceled", &field[1], &field[2])
            } else {
                field[0].to_owned()
            }
        };
        rewrite(task, |old| {
            let mut lines: Vec<_> = old.split('\n').map(str::to_owned).collect();
            let line = lines.iter_mut().find(|line| {
                metadata(&markdown::read(line), &STATUS_LABEL).is_some()
                    && FIELD.captures_iter(line).any(|field| is_the_status(&field))
            });
            let line = line.context(tr!(
                "its Status line cannot be rewritten; set it to Canceled by hand",
                "Status の行を書き換えられません。手で Canceled にしてください"
            ))?;
            *line = FIELD.replace_all(line, canceled).into_owned();
            Ok(lines.join("\n"))
        })
    }

    /// A task has no comments of its own, so this goes with the story's.
    fn comment(&self, task: &Issue, text: &str) -> Result<()> {
        let folder = child(parent(parent(Path::new(&task.handle))), "comments");
        let stem = format!("{}-{}", self.now.replace(':', "-"), task.id);
        let names = std::iter::once(format!("{stem}.md"))
            .chain((2..).map(|copy| format!("{stem}-{copy}.md")));
        let path = names
            .map(|name| folder.join(name))
            .find(|path| !path.exists())
            .unwrap_or_default();
        files::write(&path, text)
    }
}
