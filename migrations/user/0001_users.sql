-- Registration and the orphan sweep race to insert a wallet's id here. The winner decides whether
-- it gets a user or is deleted.
CREATE TABLE user_id_claims (
    user_id   bigint PRIMARY KEY,
    abandoned boolean NOT NULL
);

-- The number that money records refer to. It outlives its account, as a tombstone.
CREATE TABLE users (
    user_id    bigint PRIMARY KEY REFERENCES user_id_claims,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON users (created_at);

-- Each `_sealed` column in this file is AES-256-GCM under the user's own key, unless it says otherwise.
CREATE TABLE accounts (
    user_id        bigint PRIMARY KEY REFERENCES users,
    phone_sealed   bytea NOT NULL,
    -- Kept apart, so that showing a masked phone decrypts no whole one.
    mask_sealed    bytea NOT NULL,
    password_hash  text NOT NULL,
    operator       boolean NOT NULL DEFAULT false,
    totp_sealed    bytea,
    -- Null until a first code confirms the secret. No code of this step or an earlier one is taken again.
    totp_last_step bigint
);

-- HMAC of the E.164 number, under each live version of a key of its own.
CREATE TABLE phone_index (
    phone_hash  bytea PRIMARY KEY,
    key_version smallint NOT NULL REFERENCES data_keys ON DELETE CASCADE,
    user_id     bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    UNIQUE (user_id, key_version)
);

CREATE TABLE phone_reads (
    id          bigserial PRIMARY KEY,
    user_id     bigint NOT NULL,
    purpose     text NOT NULL,
    operator_id bigint,
    at          timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON phone_reads (user_id, id);

CREATE TABLE recovery_codes (
    user_id   bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    code_hash bytea NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);

CREATE TABLE api_keys (
    id           uuid PRIMARY KEY,
    user_id      bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    key_hash     bytea NOT NULL UNIQUE,
    name_sealed  bytea NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz
);
CREATE INDEX ON api_keys (user_id);

-- No refresh token is stored: each is this row's id and a generation, signed with the user's key.
CREATE TABLE sign_ins (
    id            uuid PRIMARY KEY,
    user_id       bigint NOT NULL REFERENCES users,
    device_sealed bytea NOT NULL,
    generation    bigint NOT NULL DEFAULT 0,
    created_at    timestamptz NOT NULL DEFAULT now(),
    refreshed_at  timestamptz NOT NULL DEFAULT now(),
    ended_at      timestamptz
);
CREATE INDEX ON sign_ins (user_id);
CREATE INDEX ON sign_ins (ended_at) WHERE ended_at IS NOT NULL;

-- Counters of guesses and SMS. A subject is a keyed hash, as it may be a phone or an address.
CREATE TABLE attempts (
    subject bytea PRIMARY KEY,
    count   integer NOT NULL,
    until   timestamptz NOT NULL
);

CREATE TABLE sms_codes (
    phone_hash    bytea NOT NULL,
    purpose       text NOT NULL,
    -- Under a data key, as the phone may have no user.
    code_sealed   bytea NOT NULL,
    wrong_guesses integer NOT NULL DEFAULT 0,
    used          boolean NOT NULL DEFAULT false,
    sent_at       timestamptz NOT NULL DEFAULT now(),
    expires_at    timestamptz NOT NULL,
    PRIMARY KEY (phone_hash, purpose)
);

-- Messages that must arrive in the end. The phone is decrypted only to send.
CREATE TABLE sms_queue (
    cause      text PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    message    jsonb NOT NULL,
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'sent', 'refused')),
    tries      integer NOT NULL DEFAULT 0,
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sms_queue (due_at) WHERE state = 'pending';
CREATE INDEX ON sms_queue (user_id);

-- Amounts are in the wallet's currency.
CREATE TABLE erasures (
    id          uuid PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES users,
    state       text NOT NULL DEFAULT 'settling' CHECK (state IN ('settling', 'erasing', 'erased', 'stopped')),
    may_forfeit bigint NOT NULL,
    refunded    bigint NOT NULL DEFAULT 0,
    forfeited   bigint NOT NULL DEFAULT 0,
    last_error  text,
    due_at      timestamptz NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON erasures (user_id);
CREATE UNIQUE INDEX ON erasures (user_id) WHERE state <> 'stopped';
CREATE INDEX ON erasures (due_at) WHERE state IN ('settling', 'erasing');
