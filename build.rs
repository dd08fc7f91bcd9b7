//! Checks the nets to embed, and gives a Windows build its manifest. Writes only to `OUT_DIR`.

#[allow(dead_code, reason = "the build only reads nets")]
#[path = "src/eval/architecture.rs"]
mod architecture;
#[allow(dead_code, reason = "the build only reads nets")]
#[path = "src/eval/container.rs"]
mod container;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use architecture::Head;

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
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        // It makes UTF-8 the code page, in which Fathom opens the endgame tables.
        embed_manifest::embed_manifest(embed_manifest::new_manifest("Vaquita"))?;
    }
    read_net(Path::new("nets/policy.nnue"), Head::Policy)?;
    read_net(Path::new("nets/length.nnue"), Head::Length)?;
    Ok(fs::write(out_dir.join("embedded.nnue"), read_net(&net_path, Head::Evaluation)?)?)
}

/// Fails unless the file is a sound net of a shape that this build supports.
fn read_net(path: &Path, head: Head) -> Result<Vec<u8>, String> {
    println!("cargo::rerun-if-changed={}", path.display());
    let cannot_embed = |cause: &dyn Error| format!("cannot embed {}: {cause}", path.display());
    let net = fs::read(path).map_err(|cause| cannot_embed(&cause))?;
    let contents = container::open(&net, container::Kind::Network).map_err(|cause| cannot_embed(&cause))?;
    contents.shape.head.require(head).map_err(|cause| cannot_embed(&cause))?;
    Ok(net)
}
