//! Outside services, over one HTTP client. Nothing here runs unless a flag or a key asks for it.

pub mod agent;
pub mod claude;
pub mod crawl;
pub mod github;
pub mod http;
pub mod linear;
mod proxy;
mod robots;
mod site;
pub mod sitemap;
