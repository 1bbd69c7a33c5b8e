//! Rebuilds the crate when an embedded example changes.

fn main() {
    println!("cargo::rerun-if-changed=../../examples/voice-testops");
}
