//! The frames that pages sent to WebSockets, which traces have from Playwright 1.62.

use jiff::Timestamp;
use serde::Deserialize;

use super::events::HarEntry;
use super::network::Exchange;
use crate::evidence::request::FRAME;
use crate::ingest::archive::Archive;

/// The opcode of a frame of text. Any other has its data in base64.
const TEXT: u8 = 1;

/// A line of a socket's entry.
#[derive(Deserialize)]
struct Frame {
    /// The browser's time of day, in milliseconds.
    time: f64,
    opcode: u8,
    data: String,
}

/// The sockets of one network log.
#[derive(Default)]
pub struct Sockets {
    /// The URL of each, and the entry that holds its frames.
    entries: Vec<(String, String)>,
    /// How far the time of day is ahead of the trace's clock.
    clock_offset: Option<f64>,
}

impl Sockets {
    /// Takes every entry of the log, since each helps to compare the clocks.
    pub fn add(&mut self, entry: &HarEntry) {
        if let (Ok(started_at), Some(start)) = (entry.started_at.parse::<Timestamp>(), entry.start)
        {
            // Playwright reads its own clock only when it hears of a request, so the largest difference is the truest.
            let offset = started_at.as_millisecond() as f64 - start;
            self.clock_offset = Some(self.clock_offset.map_or(offset, |known| known.max(offset)));
        }
        if entry.resource_type.as_deref() == Some("websocket")
            && let Some(frames) = entry.response.content.entry()
        {
            self.entries.push((entry.request.url.clone(), frames));
        }
    }

    /// A socket that was still open when the trace was written may end in half a line, and what is whole is kept.
    pub fn sent_frames(&self, archive: &mut Archive) -> Vec<Exchange> {
        let mut sent = Vec::new();
        for (url, entry) in &self.entries {
            let bytes = archive.read(entry).ok().flatten().unwrap_or_default();
            let lines = bytes.split(|&byte| byte == b'\n');
            let own = lines.filter(|line| line.starts_with(br#"{"type":"send""#));
            for frame in own.filter_map(|line| serde_json::from_slice::<Frame>(line).ok()) {
                let start = frame.time - self.clock_offset.unwrap_or_default();
                let is_text = frame.opcode == TEXT;
                sent.push(Exchange {
                    method: FRAME.to_owned(),
                    url: url.clone(),
                    status: 101,
                    frame_text: Some(if is_text { frame.data } else { String::new() }),
                    start,
                    end: start,
                    ..Exchange::default()
                });
            }
        }
        sent
    }
}
