//! Users who each bought ten packs, written straight into the databases. The audit vouches for the result.
//!
//! It all happened 100 days ago, before the oldest bill that a provider keeps. The sealed values are copies
//! of a real user's: they take the same room, and do not open.

use anyhow::Result;
use sqlx::AssertSqlSafe;

use crate::site::Site;

/// No triggers run, as the recovery log of that time would be gone by now.
const SOURCES: &str = "
    SET session_replication_role = replica;
    CREATE TEMP VIEW people AS SELECT n::bigint AS user_id, now() - interval '100 days' AS at FROM generate_series(1, $users) n;
    CREATE TEMP VIEW sales AS
        SELECT user_id, now() - interval '100 days' AS at, n::text AS payment_no, n || lpad((user_id % 1000)::text, 3, '0') AS order_no
        FROM (SELECT n, n % $users + 1 AS user_id FROM generate_series(10000000000000000, 10000000000000000 + 10 * $users - 1) n) numbered;";

const ROWS: [(&str, &str); 6] = [
    (
        "user",
        "INSERT INTO user_id_claims SELECT user_id, false FROM people;
         INSERT INTO users SELECT user_id, at FROM people;
         INSERT INTO accounts SELECT people.user_id, phone_sealed, mask_sealed, password_hash FROM people, (TABLE accounts LIMIT 1) one;
         INSERT INTO owner_keys SELECT user_id, key_version, wrapped FROM people, (TABLE owner_keys LIMIT 1) one;
         INSERT INTO phone_index SELECT sha256(int8send(user_id)), (SELECT max(version) FROM data_keys), user_id FROM people;
         INSERT INTO sms_queue SELECT 'order:' || order_no, user_id, '{}', 'sent', 1, at, at FROM sales;
         INSERT INTO phone_reads (user_id, purpose, at) SELECT user_id, 'sms', at FROM sales;",
    ),
    ("wallet", "INSERT INTO wallets SELECT user_id, 'CNY', 0, 0, true, at FROM people;"),
    (
        "order",
        "INSERT INTO orders (bucket, order_no, user_id, token_id, sku, kind, days, exports, amount, currency, status,
                             payment_no, payment_method, receipt_no, created_at, expires_at, paid_at, updated_at)
         SELECT user_id % 1000, order_no, user_id, gen_random_uuid(), 'exports-10', 'exports', 0, 10, 990, 'CNY', 'paid',
                payment_no, 'wechat', 'R' || payment_no, at, at, at, at FROM sales;
         INSERT INTO order_steps (order_no, step, status, request_id, at) SELECT order_no, 'pay', 'paid', gen_random_uuid(), at FROM sales;",
    ),
    (
        "payment",
        "INSERT INTO payments (payment_no, order_no, user_id, method, status, amount, currency, description, return_url, expires_at, created_at)
         SELECT payment_no, order_no, user_id, 'wechat', 'succeeded', 990, 'CNY', 'Vitae exports (10)', '', at, at FROM sales;
         INSERT INTO settlements SELECT 'wechat', '4200' || payment_no, payment_no, 990, 'CNY', at, at FROM sales;
         INSERT INTO payment_steps (payment_no, status, cause, at) SELECT payment_no, 'succeeded', 'notification', at FROM sales;",
    ),
    (
        "entitlement",
        "INSERT INTO entitlements SELECT user_id, NULL, 100 FROM people;
         INSERT INTO grants (cause, user_id, exports, remaining, granted_at) SELECT 'order:' || order_no, user_id, 10, 10, at FROM sales;
         INSERT INTO entitlement_ledger (user_id, cause, kind, exports, member_seconds, exports_lost, at)
         SELECT user_id, 'order:' || order_no, 'grant', 10, 0, 0, at FROM sales;",
    ),
    (
        "resume",
        "INSERT INTO owner_keys SELECT user_id, key_version, wrapped FROM people, (TABLE owner_keys LIMIT 1) one;
         INSERT INTO resumes (id, user_id, document, heading, created_at, updated_at)
         SELECT gen_random_uuid(), people.user_id, document, heading, at, at FROM people, (TABLE resumes LIMIT 1) one;",
    ),
];

pub async fn add(site: &Site, users: i64) -> Result<()> {
    for (service, rows) in ROWS {
        println!("Seeding {users} users and {} orders: {service}", 10 * users);
        let mut db = site.database(service)?.acquire().await?.detach();
        // Autovacuum would have been there long ago, and must not start in the middle of the timing.
        for statements in
            [&SOURCES.replace("$users", &users.to_string()), rows, "VACUUM ANALYZE", "CHECKPOINT"]
        {
            sqlx::raw_sql(AssertSqlSafe(statements)).execute(&mut db).await?;
        }
    }
    Ok(())
}
