-- A key is staged, then in use, then adopted. The newest one in use seals and signs.
CREATE TABLE data_keys (
    version      smallint PRIMARY KEY,
    created_at   timestamptz NOT NULL DEFAULT now(),
    in_use_since timestamptz,
    -- Nothing that is stored for good needs an older key any more.
    adopted      boolean NOT NULL DEFAULT false
);

-- Two rows a key while the master key moves, so that a service can start under either.
CREATE TABLE data_key_wrappings (
    version smallint NOT NULL REFERENCES data_keys ON DELETE CASCADE,
    -- A key file's fingerprint, or a KMS key's ARN: an alias could be pointed elsewhere.
    master  text NOT NULL,
    wrapped bytea NOT NULL,
    PRIMARY KEY (version, master)
);

-- Each running process, and the newest key that it has unwrapped.
CREATE TABLE key_holders (
    id      bigint PRIMARY KEY,
    master  text NOT NULL,
    version smallint NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- The reference keeps a data key from being destroyed while it is needed. A row of nulls is a
-- destroyed key, which is never made again.
CREATE TABLE owner_keys (
    owner       bigint PRIMARY KEY,
    key_version smallint REFERENCES data_keys,
    wrapped     bytea,
    CHECK ((key_version IS NULL) = (wrapped IS NULL))
);
CREATE INDEX ON owner_keys (key_version, owner);
