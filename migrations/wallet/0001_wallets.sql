CREATE TABLE wallets (
    user_id    bigint PRIMARY KEY,
    currency   text NOT NULL,
    balance    bigint NOT NULL DEFAULT 0 CHECK (balance >= 0),
    frozen     bigint NOT NULL DEFAULT 0 CHECK (frozen >= 0),
    -- The orphan sweep has seen that its user exists.
    swept      boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON wallets (created_at) WHERE NOT swept;
CREATE INDEX ON wallets (created_at);

-- Double entry: the rows of one movement sum to zero.
CREATE TABLE wallet_entries (
    seq         bigserial PRIMARY KEY,
    movement_id uuid NOT NULL,
    user_id     bigint NOT NULL REFERENCES wallets,
    kind        text NOT NULL,
    order_no    text NOT NULL,
    account     text NOT NULL CHECK (account IN ('balance', 'frozen', 'providers', 'sales', 'losses', 'forfeits')),
    amount      bigint NOT NULL CHECK (amount <> 0),
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON wallet_entries (user_id, seq);
CREATE INDEX ON wallet_entries (order_no);
CREATE INDEX ON wallet_entries (created_at);

-- Whether a hold is tried, confirmed or cancelled is in tcc_branches, as `hold:<payment_no>`.
CREATE TABLE wallet_holds (
    payment_no text PRIMARY KEY,
    order_no   text NOT NULL,
    user_id    bigint NOT NULL REFERENCES wallets,
    amount     bigint NOT NULL CHECK (amount > 0),
    refunded   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON wallet_holds (order_no);
CREATE INDEX ON wallet_holds (created_at);

-- Crediting, revoking and restoring share this row, and may come in any order.
CREATE TABLE top_ups (
    order_no    text PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES wallets,
    -- Both null while a refund is ahead of its top-up.
    amount      bigint CHECK (amount > 0),
    credited_at timestamptz,
    revoked     boolean NOT NULL DEFAULT false,
    -- What was already spent when it was revoked.
    shortfall   bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON top_ups (user_id, credited_at);
CREATE INDEX ON top_ups (credited_at);

CALL recovery_watch('wallets', 'wallet_entries', 'wallet_holds', 'top_ups', 'tcc_branches');
