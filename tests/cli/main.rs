//! The binary as a user runs it, on recorded runs. Nothing here needs Node or a network.
#![allow(clippy::unwrap_used)]

mod agent_results;
mod bad_input;
mod board;
mod browsers;
mod config;
mod corners;
mod draft_judging;
mod drafts;
mod gap_list;
mod gates;
mod github;
mod html;
mod inputs;
mod iterations;
mod japanese;
mod log;
mod oddities;
mod old_baselines;
mod old_workspaces;
mod outcomes;
mod pipelines;
mod planning;
mod proof;
mod reports;
mod routes;
mod safety;
mod secrets;
mod services;
mod shards;
mod snapshots;
mod story;
mod support;
mod viewpoint_sheets;
mod viewpoints;
mod workbook;
