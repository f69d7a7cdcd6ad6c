//! The binary embeds these folders, and Cargo would not notice a file that is added to them.

fn main() {
    for folder in ["problems", "submissions", "src/scaffold/template"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
