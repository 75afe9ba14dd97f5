//! With the feature `ship-ptx`, compiles the kernel now, and not when the program starts.

#[cfg(feature = "ship-ptx")]
#[path = "src/compile.rs"]
mod compile;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=include");

    #[cfg(feature = "ship-ptx")]
    match compile::compile() {
        Ok(ptx) => {
            let folder = std::env::var("OUT_DIR").expect("cargo sets OUT_DIR");
            std::fs::write(folder + "/kernel.ptx", ptx.to_src()).expect("OUT_DIR is writable");
        }
        Err(log) => {
            eprintln!("{log}");
            std::process::exit(1);
        }
    }
}
