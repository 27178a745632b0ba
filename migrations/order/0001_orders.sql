CREATE TABLE products (
    sku      text PRIMARY KEY,
    kind     text NOT NULL CHECK (kind IN ('membership', 'exports', 'top_up')),
    days     integer NOT NULL CHECK (days >= 0),
    exports  integer NOT NULL CHECK (exports >= 0),
    on_sale  boolean NOT NULL DEFAULT true,
    position serial
);

CREATE TABLE product_prices (
    sku      text NOT NULL REFERENCES products,
    currency text NOT NULL,
    amount   bigint NOT NULL CHECK (amount > 0),
    PRIMARY KEY (sku, currency)
);

INSERT INTO products (sku, kind, days, exports) VALUES
    ('pro-month', 'membership', 31, 50), ('pro-year', 'membership', 366, 600),
    ('exports-10', 'exports', 0, 10), ('top-up-50', 'top_up', 0, 0);
INSERT INTO product_prices (sku, currency, amount) VALUES
    ('pro-month', 'CNY', 2900), ('pro-month', 'USD', 499), ('pro-month', 'EUR', 449),
    ('pro-year', 'CNY', 19900), ('pro-year', 'USD', 2999), ('pro-year', 'EUR', 2799),
    ('exports-10', 'CNY', 990), ('exports-10', 'USD', 199), ('exports-10', 'EUR', 179),
    ('top-up-50', 'CNY', 5000);

-- A product with a row here is a limited offer. remaining + its claims = offered.
CREATE TABLE offers (
    sku       text PRIMARY KEY REFERENCES products,
    offered   integer NOT NULL,
    remaining integer NOT NULL CHECK (remaining >= 0)
);

-- Reserved while the order is pending, sold once it is paid, deleted when it closes.
CREATE TABLE offer_claims (
    sku      text NOT NULL REFERENCES offers,
    user_id  bigint NOT NULL,
    order_no text NOT NULL UNIQUE,
    PRIMARY KEY (sku, user_id)
);

-- The bucket comes from the user id and ends the order number, so a lookup by either touches one
-- partition. Kind, grants and price are copied: a later change to the catalogue changes no order.
CREATE TABLE orders (
    bucket               smallint NOT NULL,
    order_no             text NOT NULL,
    user_id              bigint NOT NULL,
    token_id             uuid NOT NULL,
    sku                  text NOT NULL,
    kind                 text NOT NULL,
    days                 integer NOT NULL,
    exports              integer NOT NULL,
    amount               bigint NOT NULL CHECK (amount > 0),
    currency             text NOT NULL,
    status               text NOT NULL CHECK (status IN ('pending', 'paid', 'closed', 'refunding', 'refunded')),
    -- The one payment that was applied.
    payment_no           text,
    payment_method       text,
    receipt_no           text,
    -- The provider has paid it all back, so the order must not come to rest as paid.
    refunded_at_provider boolean NOT NULL DEFAULT false,
    -- Why the last refund was undone.
    refund_failure       text,
    created_at           timestamptz NOT NULL DEFAULT now(),
    expires_at           timestamptz NOT NULL,
    paid_at              timestamptz,
    updated_at           timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (bucket, order_no),
    UNIQUE (bucket, user_id, token_id)
) PARTITION BY HASH (bucket);
CREATE INDEX ON orders (expires_at) WHERE status = 'pending';
CREATE INDEX ON orders (updated_at) WHERE status = 'refunding';
CREATE INDEX ON orders (updated_at);
CREATE INDEX ON orders (created_at);
DO $$ BEGIN
    FOR part IN 0..7 LOOP
        EXECUTE format('CREATE TABLE orders_%1$s PARTITION OF orders FOR VALUES WITH (MODULUS 8, REMAINDER %1$s)', part);
    END LOOP;
END $$;

CREATE TABLE order_steps (
    seq        bigserial PRIMARY KEY,
    order_no   text NOT NULL,
    step       text NOT NULL,
    status     text NOT NULL,
    request_id uuid NOT NULL,
    at         timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON order_steps (order_no);

-- The TCC coordinator's record. `confirming` and `cancelling` are decisions yet to reach the wallet.
CREATE TABLE wallet_payments (
    payment_no text PRIMARY KEY,
    order_no   text NOT NULL,
    state      text NOT NULL CHECK (state IN ('trying', 'confirming', 'confirmed', 'cancelling', 'cancelled')),
    due_at     timestamptz NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
-- Requests at once share one hold, so they cannot freeze the price several times over.
CREATE UNIQUE INDEX ON wallet_payments (order_no) WHERE state IN ('trying', 'confirming', 'confirmed');
CREATE INDEX ON wallet_payments (due_at) WHERE state IN ('trying', 'confirming', 'cancelling');

CREATE TABLE refund_sagas (
    id         uuid PRIMARY KEY,
    order_no   text NOT NULL,
    started_by text NOT NULL CHECK (started_by IN ('buyer', 'operator', 'provider')),
    step       text NOT NULL CHECK (step IN ('revoking', 'refunding', 'restoring', 'refunded', 'undone')),
    -- Why it turned back: `purchase_used` or `provider_refused`.
    failure    text,
    last_error text,
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON refund_sagas (order_no);
CREATE INDEX ON refund_sagas (due_at) WHERE step IN ('revoking', 'refunding', 'restoring');

-- The two tables above are schedules of work, and change with every retry, so they are left out.
CALL recovery_watch('orders', 'order_steps', 'offers', 'offer_claims');
