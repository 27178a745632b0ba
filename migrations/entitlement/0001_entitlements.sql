-- Every change to a user's grants, charges and ledger happens under the lock of this row.
CREATE TABLE entitlements (
    user_id      bigint PRIMARY KEY,
    member_until timestamptz,
    exports_left integer NOT NULL DEFAULT 0 CHECK (exports_left >= 0)
);

-- Replayed in order, it gives the entitlement: exports add up; positive seconds extend membership
-- from its end or from `at`, whichever is later; negative seconds shorten it.
CREATE TABLE entitlement_ledger (
    seq            bigserial PRIMARY KEY,
    user_id        bigint NOT NULL REFERENCES entitlements,
    cause          text NOT NULL,
    kind           text NOT NULL,
    exports        integer NOT NULL,
    member_seconds bigint NOT NULL,
    -- Exports that a forced refund could not take back; negative when some of them return.
    exports_lost   integer NOT NULL,
    at             timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON entitlement_ledger (user_id, seq);
CREATE INDEX ON entitlement_ledger (cause);
CREATE INDEX ON entitlement_ledger (at);

-- One lot for each cause: `order:<number>`, `signup:<user>` or `gift:<batch>:<row>`.
-- Granting, revoking and restoring share this row, and may come in any order.
CREATE TABLE grants (
    cause          text PRIMARY KEY,
    user_id        bigint NOT NULL REFERENCES entitlements,
    days           integer NOT NULL DEFAULT 0,
    exports        integer NOT NULL DEFAULT 0,
    -- Neither spent nor reserved. While the lot is revoked, this is what a restore gives back.
    remaining      integer NOT NULL DEFAULT 0 CHECK (remaining BETWEEN 0 AND exports),
    -- Its stretch of the membership, which ends at member_ends_at. Likewise kept while revoked.
    member_seconds bigint NOT NULL DEFAULT 0,
    member_ends_at timestamptz,
    revoked        boolean NOT NULL DEFAULT false,
    -- Null while a refund is ahead of its grant.
    granted_at     timestamptz
);
CREATE INDEX ON grants (user_id, granted_at);
CREATE INDEX ON grants (granted_at);

CREATE TABLE export_charges (
    id           bigserial PRIMARY KEY,
    user_id      bigint NOT NULL REFERENCES entitlements,
    resume_id    uuid NOT NULL,
    content_hash text NOT NULL,
    cause        text NOT NULL REFERENCES grants,
    confirmed    boolean NOT NULL DEFAULT false,
    UNIQUE (user_id, resume_id, content_hash)
);

-- Open reservations only. Several can wait on one charge.
CREATE TABLE export_reservations (
    id         uuid PRIMARY KEY,
    charge_id  bigint NOT NULL REFERENCES export_charges,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON export_reservations (charge_id);

CALL recovery_watch(
    'entitlements', 'entitlement_ledger', 'grants', 'export_charges', 'export_reservations', 'tcc_branches'
);
