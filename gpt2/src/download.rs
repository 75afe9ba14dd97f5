//! Fetches GPT-2's files from the Hugging Face Hub, once, into the Hub's usual cache.

use std::path::PathBuf;

use anyhow::{Context, Result};
use hf_hub::HFClientSync;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use indicatif::{ProgressBar, ProgressStyle};

/// With a fixed revision, a file that is in the cache needs no network.
const REVISION: &str = "607a30d783dfa663caf39e06633721c8d4cfcd7e";
const BAR: &str = "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left";

/// The path of one of the model's files.
pub fn download(name: &str) -> Result<PathBuf> {
    let bar =
        ProgressBar::no_length().with_style(ProgressStyle::with_template(BAR)?);
    let repository = HFClientSync::new()?.model("openai-community", "gpt2");
    let request = repository.download_file().filename(name).revision(REVISION);
    let path =
        request.progress(Progress { name: name.into(), bar: bar.clone() }).send();
    bar.finish_and_clear();
    path.with_context(|| {
        format!(
            "the download of GPT-2's {name} did not finish\n\
             help: check the network, and run the command again. If you have the \
             model's files already, add `--model FOLDER`"
        )
    })
}

struct Progress {
    name: String,
    bar: ProgressBar,
}

impl ProgressHandler for Progress {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => {
                eprintln!("Downloading {}", self.name);
                self.bar.set_length(*total_bytes);
            }
            DownloadEvent::Progress { files } => {
                for file in files {
                    self.bar.set_position(file.bytes_completed);
                }
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => {
                self.bar.set_position(*bytes_completed);
            }
            DownloadEvent::Complete => {}
        }
    }
}
