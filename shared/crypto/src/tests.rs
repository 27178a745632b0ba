use std::{os::unix::fs::PermissionsExt, time::Duration};

use aws_sdk_kms::config::{BehaviorVersion, Credentials, Region};
use chrono::Utc;
use sqlx::PgPool;
use tempfile::TempDir;

use crate::{Error, MasterKey, OwnerKey, PasswordCost, Passwords, Vault, Verdict};

async fn migrated() -> PgPool {
    let db = testkit::database().await;
    crate::migrator().run(&db).await.unwrap();
    db
}

async fn new_vault() -> (Vault, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let master = MasterKey::File(folder.path().join("master.key"));
    (Vault::open_or_create(&migrated().await, &master).await.unwrap(), folder)
}

async fn key_of(vault: &Vault, owner: i64) -> Option<OwnerKey> {
    let mut tx = vault.db.begin().await.unwrap();
    let key = vault.create_owner_key(&mut tx, owner).await.unwrap();
    tx.commit().await.unwrap();
    key
}

#[tokio::test]
async fn a_sealed_value_opens_only_unchanged_in_its_place_and_while_its_key_lives() {
    let (vault, _folder) = new_vault().await;
    let key = key_of(&vault, 1).await.unwrap();
    let mut sealed = key.seal("phone", b"secret");
    assert_ne!(sealed, key.seal("phone", b"secret"), "each value has its own nonce");
    assert_eq!(key_of(&vault, 1).await.unwrap().open("phone", &sealed).unwrap(), b"secret");
    assert!(key.open("name", &sealed).is_err());
    assert!(key_of(&vault, 2).await.unwrap().open("phone", &sealed).is_err());
    *sealed.last_mut().unwrap() ^= 1;
    assert!(key.open("phone", &sealed).is_err());
    assert_ne!(vault.keys().keyed_hash("one", b"x"), vault.keys().keyed_hash("other", b"x"));

    vault.destroy_owner_key(&mut vault.db.acquire().await.unwrap(), 1).await.unwrap();
    assert!(key_of(&vault, 1).await.is_none(), "a destroyed key is not made again");
}

#[tokio::test]
async fn a_missing_or_wrong_key_file_is_refused_and_never_replaced() {
    let (vault, folder) = new_vault().await;
    let path = folder.path().join("master.key");
    let load = async || Vault::open_or_create(&vault.db, &vault.master).await;
    let sealed = vault.keys().seal("code", b"secret", b"");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let original = std::fs::read(&path).unwrap();

    std::fs::remove_file(&path).unwrap();
    assert!(matches!(load().await, Err(Error::KeyFile { .. })));
    assert!(!path.exists());
    std::fs::write(&path, "ab".repeat(32)).unwrap();
    assert!(matches!(load().await, Err(Error::OtherMaster { .. })));
    std::fs::write(&path, original).unwrap();
    assert_eq!(load().await.unwrap().keys().open("code", &sealed, b"").unwrap(), b"secret");
}

#[tokio::test]
async fn a_new_key_waits_for_running_processes_and_one_that_slept_through_it_catches_up() {
    let (vault, _folder) = new_vault().await;
    let sleeper = Vault::open(&vault.db, &vault.master).await.unwrap();
    let sealed = key_of(&vault, 1).await.unwrap().seal("phone", b"secret");
    let sql = async |text: &'static str| sqlx::query(text).execute(&vault.db).await;
    sql("INSERT INTO key_holders VALUES (7, 'any', 1, now() + interval '1 hour')").await.unwrap();

    vault.stage_unless_made(Utc::now()).await.unwrap();
    assert_eq!(vault.use_staged(2).await.unwrap(), 1);
    assert_eq!(vault.rewrap_batch().await.unwrap(), 0);
    sql("UPDATE key_holders SET seen_at = now() - interval '1 minute'").await.unwrap();
    assert_eq!(vault.use_staged(2).await.unwrap(), 0);
    assert!(vault.destroy_replaced(Duration::ZERO).await.unwrap().is_empty());
    assert!(sql("DELETE FROM data_keys WHERE version = 1").await.is_err(), "it is still needed");
    assert_eq!(vault.rewrap_batch().await.unwrap(), 1);
    vault.adopt(2).await.unwrap();
    assert!(vault.destroy_replaced(Duration::from_secs(3600)).await.unwrap().is_empty());
    assert_eq!(vault.destroy_replaced(Duration::ZERO).await.unwrap(), [1]);

    assert_eq!(sleeper.keys().current(), 1);
    assert_eq!(key_of(&sleeper, 1).await.unwrap().open("phone", &sealed).unwrap(), b"secret");
}

#[tokio::test]
async fn keys_move_from_a_file_to_kms_and_between_kms_keys_and_need_kms_only_to_load() {
    let ((mut vault, _folder), moto) = (new_vault().await, testkit::moto().await);
    let config = aws_sdk_kms::Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .credentials_provider(Credentials::new("test", "test", None, None, "static"))
        .region(Region::new("us-east-1"))
        .endpoint_url(moto.url().to_string());
    let client = aws_sdk_kms::Client::from_conf(config.build());
    let sealed = key_of(&vault, 1).await.unwrap().seal("phone", b"secret");
    for _ in 0..2 {
        let new = MasterKey::Kms { client: client.clone(), key_id: moto.create_kms_key().await };
        assert!(matches!(Vault::open(&vault.db, &new).await, Err(Error::OtherMaster { .. })));
        vault.also_wrap_under(&new).await.unwrap();
        assert!(matches!(vault.stage_unless_made(Utc::now()).await, Err(Error::MoveUnfinished)));
        let old = Vault::open(&vault.db, &vault.master).await.unwrap().master;
        vault = Vault::open(&vault.db, &new).await.unwrap();
        vault.drop_other_masters().await.unwrap();
        assert!(matches!(Vault::open(&vault.db, &old).await, Err(Error::OtherMaster { .. })));
    }
    let unknown = MasterKey::Kms { client, key_id: "alias/none".into() };
    assert!(matches!(Vault::open(&vault.db, &unknown).await, Err(Error::KmsRefused(_))));

    drop(moto);
    assert_eq!(key_of(&vault, 1).await.unwrap().open("phone", &sealed).unwrap(), b"secret");
    assert!(key_of(&vault, 2).await.is_some());
    assert!(matches!(Vault::open(&vault.db, &vault.master).await, Err(Error::KmsDown(_))));
}

#[tokio::test]
async fn passwords_are_salted_normalised_and_flagged_when_the_cost_rises() {
    let cheap = Passwords::new(PasswordCost { memory_kib: 64, passes: 1 }).unwrap();
    let (composed, decomposed) =
        ("caf\u{e9} on the corner".into(), "cafe\u{301} on the corner".into());
    let hash = cheap.hash(&composed).await.unwrap();
    assert!(hash.starts_with("$argon2id$v=19$m=64,t=1,p=1$"));
    assert_ne!(hash, cheap.hash(&composed).await.unwrap());
    assert_eq!(cheap.verify(&decomposed, Some(&hash)).await.unwrap(), Verdict::Right);
    assert_eq!(cheap.verify(&"another".into(), Some(&hash)).await.unwrap(), Verdict::Wrong);
    assert_eq!(cheap.verify(&composed, None).await.unwrap(), Verdict::Wrong);

    let dearer = Passwords::new(PasswordCost { memory_kib: 128, passes: 1 }).unwrap();
    assert_eq!(dearer.verify(&composed, Some(&hash)).await.unwrap(), Verdict::RightButOutdated);
}

#[tokio::test]
async fn hashes_made_in_reused_memory_are_those_of_plain_argon2() {
    use argon2::{Argon2, PasswordHasher, PasswordVerifier};

    let passwords = Passwords::new(PasswordCost { memory_kib: 64, passes: 2 }).unwrap();
    let theirs = Argon2::default().hash_password(b"first").unwrap().to_string();
    assert_eq!(passwords.verify(&"first".into(), Some(&theirs)).await.unwrap(), Verdict::Right);
    let ours = passwords.hash(&"second".into()).await.unwrap();
    Argon2::default().verify_password(b"second", ours.as_str()).unwrap();
}
