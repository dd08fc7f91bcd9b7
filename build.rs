//! Checks the net to embed. Writes only to `OUT_DIR`.

#[allow(dead_code, reason = "the build only reads nets")]
#[path = "src/eval/container.rs"]
mod container;

use std::{env, error::Error, fs, path::PathBuf, process::ExitCode};

const DEFAULT_NET: &str = "nets/default.nnue";

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<(), Box<dyn Error>> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    let net_path = PathBuf::from(env::var_os("EVALFILE").filter(|path| !path.is_empty()).unwrap_or(DEFAULT_NET.into()));
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rerun-if-changed={}", net_path.display());
    let cannot_embed = |cause: &dyn Error| format!("cannot embed {}: {cause}", net_path.display());
    let net = fs::read(&net_path).map_err(|cause| cannot_embed(&cause))?;
    let contents = container::open(&net, container::Kind::Network).map_err(|cause| cannot_embed(&cause))?;
    contents.shape.head.require(container::Head::Evaluation).map_err(|cause| cannot_embed(&cause))?;
    fs::write(out_dir.join("embedded.nnue"), net)?;
    Ok(())
}
