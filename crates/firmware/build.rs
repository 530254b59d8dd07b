//! Gives the linker its scripts, and packs the built-in save.

#[path = "src/packing.rs"]
mod packing;

use std::{env, fs, io, path::Path};

use lzss::{SliceReader, VecWriter};
use packing::Packing;

/// The world that a new device starts with.
const SAVE: &str = "hamlet.save";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=memory.x");
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    // The last makes one of functions that are the same.
    for arg in ["-Tlink.x", "-Tdefmt.x", "--icf=all"] {
        println!("cargo::rustc-link-arg-bins={arg}");
    }

    println!("cargo::rerun-if-changed={SAVE}");
    let save = fs::read(SAVE).map_err(|error| io::Error::other(format!("{SAVE}: {error}")))?;

    let packed =
        Packing::compress_stack(SliceReader::new(&save), VecWriter::with_capacity(save.len()))
            .unwrap();
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("packed"), packed)
}
