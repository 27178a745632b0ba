//! Build script of every service: `sqlx::migrate!` cannot see a newly added file by itself.

fn main() {
    let service = env!("CARGO_PKG_NAME").trim_start_matches("vitae-");
    println!("cargo:rerun-if-changed=../../migrations/{service}");
}
