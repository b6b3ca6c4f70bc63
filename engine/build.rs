//! Tells the crate whether it is optimised, which decides how the machine passes between
//! instructions (see `src/machine/instructions/dispatch.rs`), and how much of the native stack a call takes.
//! Larger functions are forced inline only then, since that makes an unoptimised build slow to compile.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
