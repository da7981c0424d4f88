//! Linear as a tracker: a story is an issue, and its tasks are its child issues.

pub mod api;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use self::api::Api;
use crate::lang::tr;
use crate::story::issue::{Comment, Issue, Status, TrackedStory};
use crate::story::tracker::{
    TaskText, Tracker, Wanted, no_single_story, split_title, story_number,
};
use crate::text::pattern;

pub const URL: &str = "https://api.linear.app/graphql";

pub struct Linear {
    pub api: Api,
    /// A team's key or UUID, to which a search is narrowed.
    pub team: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: String,
    identifier: String,
    url: String,
    title: String,
    description: Option<String>,
    created_at: String,
    state: State,
    team: Team,
    labels: Labels,
}

#[derive(Deserialize)]
struct State {
    name: String,
    r#type: String,
}

#[derive(Deserialize)]
struct TeamState {
    id: String,
    name: String,
    r#type: String,
    team: Team,
}

#[derive(Deserialize)]
struct Team {
    id: String,
    key: String,
}

#[derive(Deserialize)]
struct Labels {
    nodes: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Label {
    id: String,
    /// A group holds labels, and cannot be put on an issue.
    #[serde(default, rename = "isGroup")]
    is_group: bool,
    /// `None` for a label of the whole workspace.
    team: Option<Team>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommentNode {
    url: String,
    body: String,
    created_at: String,
}

impl From<Node> for Issue {
    /// A team may name its states as it likes; their types are fixed.
    fn from(node: Node) -> Self {
        let status = match (node.state.r#type.as_str(), Status::named(&node.state.name)) {
            ("completed", _) => Status::Done,
            ("canceled" | "duplicate", _) => Status::Canceled,
            (_, named @ (Status::InProgress | Status::ToReview | Status::ToRework)) => named,
            ("backlog" | "triage", _) => Status::Backlog,
            ("unstarted", _) => Status::Todo,
            _ => Status::Other(node.state.name),
        };
        Self {
            id: node.identifier,
            handle: node.id,
            url: node.url,
            title: node.title,
            status,
            labels: node
                .labels
                .nodes
                .into_iter()
                .map(|label| label.name)
                .collect(),
            body: node.description.unwrap_or_default(),
        }
    }
}

/// The `US001` that a title starts with.
fn own_id(title: &str) -> Option<(String, &str)> {
    split_title(title).filter(|(id, _)| story_number(id).is_some())
}

impl Linear {
    fn search(&self, operation: &str, variables: serde_json::Value) -> Result<Vec<Node>> {
        let mut found: Vec<Node> = self.api.all(operation, variables, "/issues")?;
        found.retain(|Node { team, .. }| {
            self.team.as_ref().is_none_or(|wanted| {
                wanted.eq_ignore_ascii_case(&team.id) || wanted.eq_ignore_ascii_case(&team.key)
            })
        });
        Ok(found)
    }

    fn with_number(&self, number: u32) -> Result<Option<Node>> {
        let mut found = self.search("StoriesByTitle", json!({ "digits": number.to_string() }))?;
        found.retain(|node| {
            own_id(&node.title).is_some_and(|(id, _)| story_number(&id) == Some(number))
        });
        if let [first, second, ..] = &found[..] {
            bail!(tr!(
                "both {} and {} are that story; name one by its Linear id",
                "{} と {} の両方がそのストーリーに当たります。Linear の ID で指定してください",
                first.identifier,
                second.identifier
            ));
        }
        Ok(found.pop())
    }

    fn in_branch(&self, branch: &str) -> Result<Option<Node>> {
        pattern!(IDENTIFIER, r"(?i)\b([a-z][a-z0-9]*)-([0-9]{1,9})\b");
        for (_, [team, number]) in IDENTIFIER
            .captures_iter(branch)
            .map(|found| found.extract())
        {
            let variables = json!({ "team": team, "number": number.parse::<u32>()? });
            if let Some(story) = self.search("StoriesByNumber", variables)?.pop() {
                return Ok(Some(story));
            }
        }
        Ok(story_number(branch)
            .map(|number| self.with_number(number))
            .transpose()?
            .flatten())
    }

    fn find(&self, wanted: &Wanted) -> Result<Node> {
        pattern!(ADDRESS, r"/issue/([^/?#]+)");
        pattern!(OWN_ID, r"(?i)^us[0-9]+$");
        match *wanted {
            Wanted::Named(name) => match story_number(name).filter(|_| OWN_ID.is_match(name)) {
                Some(number) => self.with_number(number)?.with_context(|| tr!("Linear has no issue labelled user-story whose title starts with {name}; give its Linear id", "user-story ラベルが付き、タイトルが {name} で始まるイシューが Linear にありません。Linear の ID で指定してください")),
                None => {
                    let id = ADDRESS.captures(name).map_or(name, |found| found.extract::<1>().1[0]);
                    self.api.query("StoryById", &json!({ "id": id }), "/issue")
                }
            },
            Wanted::Current { branch } => {
                if let Some(story) = self.in_branch(branch)? {
                    return Ok(story);
                }
                let mut stories = self.search("StoriesInReview", json!({}))?;
                match stories.len() {
                    1 => Ok(stories.remove(0)),
                    _ => Err(no_single_story(&stories.iter().map(|story| story.identifier.as_str()).collect::<Vec<_>>(), "Linear")),
                }
            }
        }
    }

    /// The state of that type in the issue's team, by preference the one with the usual name.
    fn state(&self, issue: &Issue, kind: &str, status: &Status) -> Result<TeamState> {
        let states: Vec<TeamState> = self.api.all(
            "States",
            json!({ "id": issue.handle }),
            "/issue/team/states",
        )?;
        let of_kind = states.into_iter().filter(|state| state.r#type == kind);
        of_kind
            .min_by_key(|state| Status::named(&state.name) != *status)
            .with_context(|| {
                tr!(
                    "the team of {} has no {status} state",
                    "{} のチームに {status} のステータスがありません",
                    issue.id
                )
            })
    }

    fn tests_label(&self, team: &str) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            issue_label: Label,
        }
        let labels: Vec<Label> = self.api.all("TestLabels", json!({}), "/issueLabels")?;
        match labels
            .into_iter()
            .find(|label| !label.is_group && label.team.as_ref().is_none_or(|own| own.id == team))
        {
            Some(label) => Ok(label.id),
            None => Ok(self
                .api
                .mutate::<Created>("CreateLabel", &json!({ "team": team }))?
                .issue_label
                .id),
        }
    }

    fn change(&self, operation: &str, variables: &serde_json::Value) -> Result<()> {
        self.api
            .mutate::<IgnoredAny>(operation, variables)
            .map(drop)
    }
}

impl Tracker for Linear {
    fn read(&self, wanted: &Wanted) -> Result<TrackedStory> {
        let mut story = Issue::from(self.find(wanted)?);
        if let Some((id, title)) = own_id(&story.title.clone()) {
            (story.id, story.title) = (id, title.to_owned());
        }
        let of_story = || json!({ "id": story.handle });
        let mut tasks: Vec<Node> = self.api.all("Children", of_story(), "/issue/children")?;
        let mut comments: Vec<CommentNode> =
            self.api.all("Comments", of_story(), "/issue/comments")?;
        tasks.sort_by(|a, b| a.created_at.cmp(&b.created_at));
        comments.sort_by(|a, b| a.created_at.cmp(&b.created_at));
        Ok(TrackedStory {
            tasks: tasks.into_iter().map(Issue::from).collect(),
            comments: comments
                .into_iter()
                .map(|node| Comment {
                    place: node.url,
                    body: node.body,
                })
                .collect(),
            story,
        })
    }

    fn create(&self, story: &Issue, TaskText { title, body }: &TaskText) -> Result<Issue> {
        #[derive(Deserialize)]
        struct Created {
            issue: Node,
        }
        let TeamState {
            id: state, team, ..
        } = self.state(story, "backlog", &Status::Backlog)?;
        let label = self.tests_label(&team.id)?;
        let variables = json!({ "team": team.id, "parent": story.handle, "state": state, "label": label, "title": title, "body": body });
        Ok(self
            .api
            .mutate::<Created>("CreateTask", &variables)?
            .issue
            .into())
    }

    fn update(&self, task: &Issue, TaskText { title, body }: &TaskText) -> Result<()> {
        self.change(
            "UpdateTask",
            &json!({ "id": task.handle, "title": title, "body": body }),
        )
    }

    fn cancel(&self, task: &Issue) -> Result<()> {
        let state = self.state(task, "canceled", &Status::Canceled)?.id;
        self.change("MoveTask", &json!({ "id": task.handle, "state": state }))
    }

    fn comment(&self, task: &Issue, text: &str) -> Result<()> {
        self.change("AddComment", &json!({ "id": task.handle, "body": text }))
    }
}
