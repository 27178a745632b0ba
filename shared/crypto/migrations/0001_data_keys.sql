CREATE TABLE data_keys (
    purpose    text NOT NULL,
    version    smallint NOT NULL,
    -- `file`, or the ARN of the KMS key: an alias could be pointed elsewhere.
    master     text NOT NULL,
    wrapped    bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (purpose, version)
);
