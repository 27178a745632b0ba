//! The smallest program with a safeguard and a crash point, for the test of release builds.

fn main() {
    println!("guarded: {}", !vitae_sabotage::without!("guard"));
    vitae_sabotage::crash_point!("end");
}
