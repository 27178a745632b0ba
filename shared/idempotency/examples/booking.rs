//! Books a seat once, however often the request comes.

use sqlx::PgPool;
use vitae_idempotency::{Answer, Request};

async fn book(db: &PgPool, user: &str, key: &str, seat: &str) -> anyhow::Result<Answer> {
    let (request, mut tx) = (Request::new(user, key, seat), db.begin().await?);
    if let Some(first) = request.claim(&mut tx).await? {
        return Ok(first);
    }
    let insert = sqlx::query_scalar("INSERT INTO bookings (seat) VALUES ($1) RETURNING id");
    let id: i32 = insert.bind(seat).fetch_one(&mut *tx).await?;
    let answer = Answer { status: 201, body: format!("booking {id}").into() };
    request.store(&mut tx, &answer).await?;
    tx.commit().await?;
    Ok(answer)
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    // A throw-away PostgreSQL. Use your own pool.
    let db = testkit::database().await;
    vitae_idempotency::migrator().run(&db).await?;
    sqlx::query("CREATE TABLE bookings (id serial, seat text)").execute(&db).await?;

    let (one, other) = tokio::try_join!(book(&db, "7", "k", "12A"), book(&db, "7", "k", "12A"))?;
    assert_eq!([one.body, other.body], [b"booking 1"; 2]);
    assert!(book(&db, "7", "k", "14C").await.is_err(), "a key belongs to one request");
    Ok(())
}
