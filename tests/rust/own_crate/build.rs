use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let path = "kernels/square.rs";
    println!("cargo::rerun-if-changed={path}");

    first_kernel::set_up_rust()?;
    let ptx = first_kernel::compile_rust(path, &fs::read_to_string(path)?)?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("square.ptx"), ptx.to_src())?;
    Ok(())
}
