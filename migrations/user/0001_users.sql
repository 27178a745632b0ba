-- Registration and the orphan sweep race to insert a wallet's id here. The winner decides whether
-- it gets a user or is deleted.
CREATE TABLE user_id_claims (
    user_id   bigint PRIMARY KEY,
    abandoned boolean NOT NULL
);

CREATE TABLE users (
    user_id       bigint PRIMARY KEY REFERENCES user_id_claims,
    -- Key version, nonce and AES-256-GCM ciphertext of the E.164 number, bound to user_id.
    phone_sealed  bytea NOT NULL,
    password_hash text NOT NULL,
    operator      boolean NOT NULL DEFAULT false,
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON users USING brin (created_at);

-- HMAC of the E.164 number, under a key of its own.
CREATE TABLE phone_index (
    phone_hash bytea PRIMARY KEY,
    user_id    bigint NOT NULL REFERENCES users
);

CREATE TABLE sms_codes (
    phone_hash    bytea NOT NULL,
    purpose       text NOT NULL,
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
    user_id    bigint NOT NULL REFERENCES users,
    body       text NOT NULL,
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'sent', 'refused')),
    tries      integer NOT NULL DEFAULT 0,
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sms_queue (due_at) WHERE state = 'pending';
