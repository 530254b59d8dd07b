//! Gives the linker its scripts.

fn main() {
    let is_m0 = std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv6m"));
    let chip = if is_m0 { "m0" } else { "m4" };
    println!("cargo::rustc-check-cfg=cfg(m0)");
    if is_m0 {
        println!("cargo::rustc-cfg=m0");
    }
    println!("cargo::rerun-if-changed=memory");
    // A copy, since checkouts may share a target folder, and a path into one of them would outlive it.
    let out = std::env::var("OUT_DIR").unwrap();
    std::fs::copy(format!("memory/{chip}/memory.x"), format!("{out}/memory.x")).unwrap();
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=--icf=all");
}
