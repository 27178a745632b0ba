//! Sign-ins against Argon2id alone, on every core.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use argon2::{Algorithm, Argon2, Block, Params, Version, password_hash::phc::PasswordHash};

use super::{Figure, Goal};
use crate::{client::read, pace, site::Site, timings::Timings};

const ROUNDS: usize = 3;
const ROUND: Duration = Duration::from_secs(3);

pub async fn measure(site: &Site) -> Result<Vec<Figure>> {
    let (client, cores) = (site.client()?, thread::available_parallelism()?.get());
    let accounts = client.sign_up_many(8 * cores).await?;
    let stored = sqlx::query_scalar("SELECT password_hash FROM accounts");
    let stored: String = stored.fetch_one(&site.database("user")?).await?;
    let cost = Params::try_from(&PasswordHash::new(&stored)?)?;

    let (mut sign_ins, mut hashes) = (Timings::default(), Timings::default());
    for _ in 0..ROUNDS {
        hashes.0.push(bare_rate(&cost, cores)?);
        let began = Instant::now();
        let done = pace::in_turn(ROUND, &accounts, async |account| {
            read(client.post("auth/login").json(&account.credentials)).await.map(drop)
        });
        sign_ins.0.push(done.await? / began.elapsed().as_secs_f64());
    }
    let (sign_ins, hashes) = (sign_ins.median(), hashes.median());
    let basis = format!("{sign_ins:.0} against {hashes:.0} a second, at {} KiB.", cost.m_cost());
    Ok(vec![Goal::AtLeast(0.85).of(
        "Sign-ins for each bare Argon2id hash",
        sign_ins / hashes,
        basis,
    )])
}

/// Each thread keeps its memory, which is as quick as the hash can be.
fn bare_rate(cost: &Params, cores: usize) -> Result<f64> {
    let (argon2, began) =
        (Argon2::new(Algorithm::Argon2id, Version::V0x13, cost.clone()), Instant::now());
    let hash_for_a_round = || {
        let (mut memory, mut done) = (vec![Block::default(); cost.block_count()], 0.0);
        while began.elapsed() < ROUND {
            argon2.hash_password_into_with_memory(
                b"a password",
                &[7; 16],
                &mut [0; 32],
                &mut memory,
            )?;
            done += 1.0;
        }
        anyhow::Ok(done)
    };
    let done = thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(hash_for_a_round)).collect();
        let counts =
            threads.into_iter().map(|it| it.join().map_err(|_| anyhow!("a thread panicked"))?);
        counts.sum::<Result<f64>>()
    });
    Ok(done? / began.elapsed().as_secs_f64())
}
