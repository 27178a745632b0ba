-- A lock is free once its lease has ended, or no entry of its owner is left.
CREATE TABLE lock_leases (
    name       text PRIMARY KEY,
    owner      uuid NOT NULL,
    entries    uuid[] NOT NULL,
    expires_at timestamptz NOT NULL
);
