//! Finds a Python with pip. NVIDIA publishes NVRTC as a Python package, and Jupyter is one.

use std::process::Command;

use anyhow::{Context, Result};

pub fn python() -> Result<Command> {
    let has_pip = |program: &&str| {
        Command::new(program)
            .args(["-m", "pip", "--version"])
            .output()
            .is_ok_and(|run| run.status.success())
    };
    let fix = match std::env::consts::OS {
        "windows" => "winget install Python.Python.3.12",
        "macos" => "brew install python",
        _ => "on Debian and Ubuntu: sudo apt install python3-pip python3-venv",
    };
    let program = ["python3", "python", "py"].into_iter().find(has_pip);
    Ok(Command::new(program.with_context(|| {
        format!("this download needs Python 3 with pip, and there is none\nhelp: {fix}")
    })?))
}
