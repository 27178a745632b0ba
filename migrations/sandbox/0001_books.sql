-- What the providers would know. Nothing here is read by any other service.

CREATE TABLE sandbox_payments (
    id             text PRIMARY KEY,
    channel        text NOT NULL CHECK (channel IN ('NATIVE', 'MWEB', 'STRIPE')),
    payment_no     text NOT NULL,
    order_no       text,
    amount         bigint NOT NULL,
    currency       text NOT NULL,
    description    text NOT NULL,
    request        jsonb NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    expires_at     timestamptz NOT NULL,
    closed_at      timestamptz,
    paid_at        timestamptz,
    transaction_id text UNIQUE
);
-- WeChat Pay takes a merchant's number once; Stripe lets references repeat.
CREATE UNIQUE INDEX ON sandbox_payments (payment_no) WHERE channel <> 'STRIPE';
CREATE INDEX ON sandbox_payments (payment_no);
CREATE INDEX ON sandbox_payments (order_no);

CREATE TABLE sandbox_refunds (
    id         text PRIMARY KEY,
    payment_id text NOT NULL REFERENCES sandbox_payments,
    refund_no  text UNIQUE,
    dispute    boolean NOT NULL,
    amount     bigint NOT NULL CHECK (amount > 0),
    status     text NOT NULL CHECK (status IN ('pending', 'succeeded', 'failed')),
    will_fail  boolean NOT NULL,
    notify     boolean NOT NULL,
    request    jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sandbox_refunds (payment_id);
CREATE INDEX ON sandbox_refunds (created_at) WHERE status = 'pending';

CREATE TABLE sandbox_notifications (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    payment_id   text NOT NULL REFERENCES sandbox_payments,
    stripe       boolean NOT NULL,
    url          text NOT NULL,
    body         text NOT NULL,
    last_headers jsonb NOT NULL DEFAULT '{}',
    tries        integer NOT NULL DEFAULT 0,
    acknowledged boolean NOT NULL DEFAULT false,
    due_at       timestamptz
);
CREATE INDEX ON sandbox_notifications (payment_id);
CREATE INDEX ON sandbox_notifications (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE sandbox_bills (
    token      text PRIMARY KEY,
    body       bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE sandbox_stripe_requests (
    key         text PRIMARY KEY,
    fingerprint bytea NOT NULL,
    status      integer,
    body        bytea,
    started_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sandbox_faults (
    id     uuid PRIMARY KEY,
    target text NOT NULL,
    call   text NOT NULL,
    effect text NOT NULL,
    times  integer NOT NULL,
    hits   integer NOT NULL DEFAULT 0
);
CREATE INDEX ON sandbox_faults (target);

CREATE TABLE sandbox_messages (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    recipient text NOT NULL,
    body      text NOT NULL,
    sent_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sandbox_messages (recipient, id);
