//! Compiles the folder `shaders` into `OUT_DIR`. The variable `SHEEN` may give the program's path.
use std::{env, error::Error, fs, path::PathBuf, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let shaders = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let status = Command::new(env::var_os("SHEEN").unwrap_or("sheen".into()))
        .current_dir(&out)
        .args(["opt", "--out-dir=.", "--depfile=shaders.d"])
        .args(["--target-env=vulkan1.3", "-j", &env::var("NUM_JOBS")?])
        .arg(&shaders)
        .status()
        .map_err(|error| format!("cannot run sheen: {error}"))?;
    if !status.success() {
        return Err("the shaders did not compile".into());
    }

    println!("cargo::rerun-if-env-changed=SHEEN");
    println!("cargo::rerun-if-changed=shaders"); // for new shaders
    // Includes may be anywhere. Each line is "OUTPUT: FILE FILE...", with Make's escapes.
    let rules = fs::read_to_string(out.join("shaders.d"))?.replace("\\ ", "\0");
    for word in rules.lines().flat_map(|rule| rule.split(' ').skip(1)) {
        let file = word.replace('\0', " ").replace("$$", "$");
        let file = file.replace("\\#", "#").replace("\\:", ":");
        println!("cargo::rerun-if-changed={}", out.join(file).display());
    }
    Ok(())
}
