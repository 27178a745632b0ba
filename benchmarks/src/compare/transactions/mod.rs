//! One purchase over two databases, a wallet's and a shop's, in four ways.

mod books;
mod outbox;
mod saga;
mod tcc;
mod two_phase;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use self::books::{Books, Crashed, Purchase};
use super::{stores::Stores, table::Table};
use crate::{
    pace,
    timings::{Timings, ms_since},
};

const TIME: Duration = Duration::from_secs(10);
const BUYERS: i32 = 16;
/// Between purchases that are timed one by one, so that each finds the system idle.
const REST: Duration = Duration::from_millis(25);

trait Protocol {
    /// Returns when the buyer has an answer.
    async fn buy(&self, books: &Books, purchase: &mut Purchase) -> Result<()>;

    /// What a coordinator does when it starts again.
    async fn recover(&self, books: &Books) -> Result<()>;

    /// Starts whatever goes on after an answer.
    fn start(&mut self) {}

    /// Waits for that to have caught up, and tells whether there was any.
    async fn finish(&self) -> bool {
        false
    }
}

pub async fn compare(stores: &Stores) -> Result<Vec<Table>> {
    let mut tables = [
        Table::new(
            "transactions",
            "One purchase over two databases",
            &[
                ["16 wallets", "purchases a second"],
                ["1 wallet, 16 buyers", "purchases a second"],
                ["Until the answer", "median, ms"],
                ["Wallet row locked", "median, ms"],
                ["Books disagree", "median, ms"],
            ],
        ),
        Table::new(
            "coordinator-crashes",
            "The coordinator dies between two commits, at each such point in turn",
            &[
                ["Points", "to die at"],
                ["Leave the wallet", "locked"],
                ["Leave the books", "in disagreement"],
                ["Still so", "after recovery"],
            ],
        ),
    ];
    measure("Two-phase commit", stores, |_| two_phase::TwoPhase, &mut tables).await?;
    measure("TCC (Vitae)", stores, |_| tcc::Tcc, &mut tables).await?;
    measure("Saga", stores, |_| saga::Saga, &mut tables).await?;
    measure("Outbox", stores, outbox::Events::new, &mut tables).await?;
    Ok(tables.into())
}

async fn measure<P: Protocol>(
    name: &'static str,
    stores: &Stores,
    protocol: impl Fn(&Books) -> P,
    [speeds, crashes]: &mut [Table; 2],
) -> Result<()> {
    let books = &Books::open(stores).await?;
    let mut protocol = protocol(books);
    crashes.add(name, &crash_at_each_point(books, &protocol).await?);
    protocol.start();
    let [answer, locked, apart] = one_by_one(books, &protocol).await?;
    let spread = rate(books, &protocol, &Vec::from_iter(1..=BUYERS)).await?;
    let hot = rate(books, &protocol, &[1; BUYERS as usize]).await?;
    ensure!(books.agree().await?, "{name}: the books disagree");
    speeds.add(name, &[spread, hot, answer, locked, apart]);
    Ok(())
}

async fn crash_at_each_point(books: &Books, protocol: &impl Protocol) -> Result<[f64; 4]> {
    let [mut points, mut locked, mut apart, mut left] = [0; 4];
    while let Err(error) = protocol.buy(books, &mut Purchase::crashing_at(points)).await {
        ensure!(error.is::<Crashed>(), error);
        points += 1;
        locked += u32::from(books.is_locked().await?);
        apart += u32::from(!books.agree().await?);
        protocol.recover(books).await?;
        left += u32::from(books.is_locked().await? || !books.agree().await?);
    }
    protocol.recover(books).await?;
    Ok([points, locked, apart, left].map(f64::from))
}

async fn one_by_one(books: &Books, protocol: &impl Protocol) -> Result<[f64; 3]> {
    let [mut answer, mut locked, mut apart] = <[Timings; 3]>::default();
    for _ in 0..300 {
        tokio::time::sleep(REST).await;
        let mut purchase = Purchase::from_wallet(1);
        answer.time(protocol.buy(books, &mut purchase)).await?;
        if protocol.finish().await {
            purchase.note_paid();
        }
        locked.0.push(purchase.locked_ms);
        apart.0.push(purchase.apart_ms);
    }
    Ok([answer, locked, apart].map(|timings| timings.median()))
}

async fn rate(books: &Books, protocol: &impl Protocol, wallets: &[i32]) -> Result<f64> {
    let began = Instant::now();
    let buy = async |wallet: &i32| protocol.buy(books, &mut Purchase::from_wallet(*wallet)).await;
    let done = pace::in_turn(TIME, wallets, buy).await?;
    protocol.finish().await;
    Ok(done * 1000.0 / ms_since(began))
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn crashes<P: Protocol>(stores: &Stores, protocol: impl Fn(&Books) -> P) -> [f64; 4] {
        let books = &Books::open(stores).await.unwrap();
        crash_at_each_point(books, &protocol(books)).await.unwrap()
    }

    #[tokio::test]
    async fn each_way_mends_the_books_and_only_two_phase_commit_blocks() {
        let stores = &Stores::start().await.unwrap();
        assert_eq!(crashes(stores, |_| two_phase::TwoPhase).await, [4.0, 3.0, 1.0, 0.0]);
        assert_eq!(crashes(stores, |_| tcc::Tcc).await, [3.0, 0.0, 2.0, 0.0]);
        assert_eq!(crashes(stores, |_| saga::Saga).await, [2.0, 0.0, 1.0, 0.0]);
        assert_eq!(crashes(stores, outbox::Events::new).await, [1.0, 0.0, 1.0, 0.0]);
    }
}
