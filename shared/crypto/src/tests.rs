use std::os::unix::fs::PermissionsExt;

use aws_sdk_kms::config::{BehaviorVersion, Credentials, Region};
use sqlx::PgPool;

use crate::{Error, Keyring, MasterKey, PasswordCost, Passwords, Verdict};

async fn migrated() -> PgPool {
    let db = testkit::database().await;
    crate::migrate(&db).await.unwrap();
    db
}

#[tokio::test]
async fn a_sealed_value_opens_only_unchanged_and_for_its_owner() {
    let (db, folder) = (migrated().await, tempfile::tempdir().unwrap());
    let master = MasterKey::File(folder.path().join("master.key"));
    let keys = Keyring::load(&db, &master, "phone").await.unwrap();
    let mut sealed = keys.seal(b"secret", b"user 1");
    assert_ne!(sealed, keys.seal(b"secret", b"user 1"), "each value has its own nonce");
    assert_eq!(keys.open(&sealed, b"user 1").unwrap(), b"secret");
    assert!(keys.open(&sealed, b"user 2").is_err());
    *sealed.last_mut().unwrap() ^= 1;
    assert!(keys.open(&sealed, b"user 1").is_err());

    let other_purpose = Keyring::load(&db, &master, "index").await.unwrap();
    assert_ne!(keys.keyed_hash(b"secret"), other_purpose.keyed_hash(b"secret"));
}

#[tokio::test]
async fn a_missing_or_wrong_key_file_is_refused_and_never_replaced() {
    let (db, folder) = (migrated().await, tempfile::tempdir().unwrap());
    let path = folder.path().join("master.key");
    let load = async || Keyring::load(&db, &MasterKey::File(path.clone()), "phone").await;
    let sealed = load().await.unwrap().seal(b"secret", b"");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let original = std::fs::read(&path).unwrap();

    std::fs::remove_file(&path).unwrap();
    assert!(matches!(load().await, Err(Error::KeyFile { .. })));
    assert!(!path.exists());
    std::fs::write(&path, "ab".repeat(32)).unwrap();
    assert!(
        load()
            .await
            .err()
            .unwrap()
            .to_string()
            .contains("not the key that this data was stored under")
    );
    std::fs::write(&path, original).unwrap();
    assert_eq!(load().await.unwrap().open(&sealed, b"").unwrap(), b"secret");
}

#[tokio::test]
async fn a_data_key_from_kms_needs_kms_to_load_but_not_to_use() {
    let (db, moto) = (migrated().await, testkit::moto().await);
    let config = aws_sdk_kms::Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .credentials_provider(Credentials::new("test", "test", None, None, "static"))
        .region(Region::new("us-east-1"))
        .endpoint_url(moto.url().to_string());
    let (client, key_id) =
        (aws_sdk_kms::Client::from_conf(config.build()), moto.create_kms_key().await);
    let master = MasterKey::Kms { client, key_id };
    let sealed = Keyring::load(&db, &master, "phone").await.unwrap().seal(b"secret", b"");
    let restarted = Keyring::load(&db, &master, "phone").await.unwrap();

    drop(moto);
    assert_eq!(restarted.open(&sealed, b"").unwrap(), b"secret");
    assert!(matches!(Keyring::load(&db, &master, "phone").await, Err(Error::Kms(_))));
    let key_file = MasterKey::File("unused.key".into());
    assert!(matches!(Keyring::load(&db, &key_file, "phone").await, Err(Error::OtherMaster(_))));
}

#[tokio::test]
async fn passwords_are_salted_normalised_and_flagged_when_the_cost_rises() {
    let cheap = Passwords::new(PasswordCost { memory_kib: 64, passes: 1 }).await.unwrap();
    let (composed, decomposed) =
        ("caf\u{e9} on the corner".into(), "cafe\u{301} on the corner".into());
    let hash = cheap.hash(&composed).await.unwrap();
    assert!(hash.starts_with("$argon2id$v=19$m=64,t=1,p=1$"));
    assert_ne!(hash, cheap.hash(&composed).await.unwrap());
    assert_eq!(cheap.verify(&decomposed, Some(&hash)).await.unwrap(), Verdict::Right);
    assert_eq!(cheap.verify(&"another".into(), Some(&hash)).await.unwrap(), Verdict::Wrong);
    assert_eq!(cheap.verify(&composed, None).await.unwrap(), Verdict::Wrong);

    let dearer = Passwords::new(PasswordCost { memory_kib: 128, passes: 1 }).await.unwrap();
    assert_eq!(dearer.verify(&composed, Some(&hash)).await.unwrap(), Verdict::RightButOutdated);
}
