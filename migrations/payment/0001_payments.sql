-- One attempt to pay an order. It is stored before its provider hears of it.
CREATE TABLE payments (
    payment_no    text PRIMARY KEY,
    order_no      text NOT NULL,
    user_id       bigint NOT NULL,
    method        text NOT NULL,
    status        text NOT NULL CHECK (status IN ('pending', 'closing', 'closed', 'succeeded')),
    amount        bigint NOT NULL CHECK (amount > 0),
    currency      text NOT NULL,
    refunded      bigint NOT NULL DEFAULT 0 CHECK (refunded BETWEEN 0 AND amount),
    -- A repeated prepay must be identical, so what went into the first is kept.
    description   text NOT NULL,
    return_url    text NOT NULL,
    expires_at    timestamptz NOT NULL,
    -- Stripe's session id, and where the buyer pays.
    provider_ref  text,
    pay_url       text,
    pay_url_until timestamptz,
    -- One caller at a time may prepay: a second prepay voids the first one's QR code.
    prepay_until  timestamptz NOT NULL DEFAULT '-infinity',
    -- When the follow-up job next asks the provider; null once nothing is left to learn.
    check_at      timestamptz,
    checked_at    timestamptz,
    checks        integer NOT NULL DEFAULT 0,
    claimed_until timestamptz NOT NULL DEFAULT '-infinity',
    -- The buyer's request, as a traceparent. The provider would not hand it back.
    trace         text,
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX payments_one_open_attempt ON payments (order_no, method) WHERE status = 'pending';
CREATE INDEX ON payments (order_no);
CREATE INDEX ON payments (user_id);
CREATE INDEX ON payments (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX ON payments (checked_at) WHERE checked_at IS NOT NULL;
CREATE INDEX ON payments (created_at);

-- Money taken. The primary key is the Transaction ID dedup, so rows are never deleted.
CREATE TABLE settlements (
    provider       text NOT NULL,
    transaction_id text NOT NULL CHECK (transaction_id <> ''),
    payment_no     text NOT NULL UNIQUE REFERENCES payments,
    amount         bigint NOT NULL,
    currency       text NOT NULL,
    settled_at     timestamptz NOT NULL,
    recorded_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider, transaction_id)
);
CREATE INDEX ON settlements (transaction_id);
CREATE INDEX ON settlements (settled_at);

-- Signed by the provider, yet not what was asked for. Kept for the operator.
CREATE TABLE mismatched_settlements (
    provider       text NOT NULL,
    transaction_id text NOT NULL,
    payment_no     text NOT NULL,
    reason         text NOT NULL,
    amount         bigint NOT NULL,
    currency       text NOT NULL,
    recorded_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (provider, transaction_id, payment_no, reason)
);

-- The one refund record of a payment: it succeeds when all of the money is back with the buyer.
CREATE TABLE payment_refunds (
    payment_no  text PRIMARY KEY REFERENCES payments,
    refund_no   text NOT NULL UNIQUE,
    status      text NOT NULL CHECK (status IN ('pending', 'succeeded', 'failed')),
    reason      text NOT NULL,
    by_provider boolean NOT NULL,
    -- Why it waits or failed, in the provider's words.
    trouble     text,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE payment_refund_requests (
    payment_no text NOT NULL REFERENCES payments,
    request_id uuid NOT NULL,
    PRIMARY KEY (payment_no, request_id)
);

-- Each refund or dispute that the provider has reported, whoever started it.
CREATE TABLE payment_reversals (
    payment_no  text NOT NULL REFERENCES payments,
    id          text NOT NULL,
    refund_no   text,
    dispute     boolean NOT NULL,
    amount      bigint NOT NULL CHECK (amount > 0),
    status      text NOT NULL CHECK (status IN ('pending', 'succeeded', 'failed')),
    recorded_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (payment_no, id)
);
CREATE INDEX ON payment_reversals (recorded_at);

-- Every change of status, of the attempt or, where refund_no is set, of its refund.
CREATE TABLE payment_steps (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    payment_no text NOT NULL REFERENCES payments,
    refund_no  text,
    status     text NOT NULL,
    cause      text NOT NULL,
    at         timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON payment_steps (payment_no);

-- What a restore from a backup has lost: the payments whose numbers, as snowflakes, lie in this range.
CREATE TABLE lost_payments (
    numbers int8range NOT NULL
);
