//! Gives the linker its scripts.

fn main() {
    let is_m0 = std::env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv6m"));
    let chip = if is_m0 { "m0" } else { "m4" };
    println!("cargo::rustc-check-cfg=cfg(m0)");
    if is_m0 {
        println!("cargo::rustc-cfg=m0");
    }
    println!("cargo::rerun-if-changed=memory");
    println!("cargo::rustc-link-search={}/memory/{chip}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=--icf=all");
}
