use servers::postgres::Durability;
use servers::{Directory, Server};
use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};
use tokio::sync::OnceCell;
use url::Url;

use crate::Scratch;

struct Shared {
    url: Url,
    _running: (Server, Directory, Scratch),
}

/// A pool on a new, empty database. The tests of one binary share the server.
pub async fn database() -> PgPool {
    let url = database_url().await;
    let pool = PgPoolOptions::new().max_connections(20).connect(url.as_str());
    pool.await.expect("the test database accepts a connection")
}

/// The URL of a new, empty database, for a test that connects in its own way.
pub async fn database_url() -> Url {
    static SHARED: OnceCell<Shared> = OnceCell::const_new();
    let mut url = SHARED.get_or_init(start).await.url.clone();
    let name = format!("test_{}", uuid::Uuid::new_v4().simple());
    let mut admin = PgConnection::connect(url.as_str()).await.expect("PostgreSQL is up");
    let create = sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")));
    create.execute(&mut admin).await.expect("the database is created");
    url.set_path(&name);
    url
}

async fn start() -> Shared {
    let scratch = Scratch::new();
    let directory = scratch.directory().await;
    let started = servers::postgres::start(&directory, Durability::Disposable).await;
    let (server, url) = started.expect("PostgreSQL starts");
    Shared { url, _running: (server, directory, scratch) }
}
