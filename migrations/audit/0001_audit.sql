-- A fault that two readings showed. It closes when a check of its entity no longer shows it.
CREATE TABLE findings (
    id           uuid PRIMARY KEY,
    entity       text NOT NULL,
    key          text NOT NULL,
    kind         text NOT NULL,
    subject      text NOT NULL,
    detail       text NOT NULL,
    order_no     text,
    user_id      bigint,
    repair       jsonb,
    opened_at    timestamptz NOT NULL DEFAULT now(),
    repaired_at  timestamptz,
    dismissed_at timestamptz,
    closed_at    timestamptz
);
CREATE UNIQUE INDEX ON findings (entity, key, kind, subject) WHERE closed_at IS NULL;
CREATE INDEX ON findings (order_no);

-- Orders that an event has touched, waiting for their check.
CREATE TABLE audit_checks (
    order_no text PRIMARY KEY,
    due_at   timestamptz NOT NULL
);
CREATE INDEX ON audit_checks (due_at);

-- A row is the request for an audit, then its sign of life, then its report.
CREATE TABLE audit_runs (
    id           uuid PRIMARY KEY,
    started_by   text NOT NULL CHECK (started_by IN ('schedule', 'console', 'command')),
    -- Null for all of time, and for every user.
    since        timestamptz,
    users        bigint[],
    repairs      boolean NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    taken        boolean NOT NULL DEFAULT false,
    alive_until  timestamptz NOT NULL,
    finished_at  timestamptz,
    report       jsonb
);
CREATE INDEX ON audit_runs (alive_until) WHERE NOT taken;

-- One row: how far the scheduled audits have come. Only one that checked everything moves it.
CREATE TABLE audit_progress (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    tried_at     timestamptz NOT NULL DEFAULT now(),
    window_until timestamptz NOT NULL DEFAULT now(),
    full_at      timestamptz NOT NULL DEFAULT now()
);
INSERT INTO audit_progress DEFAULT VALUES;

CREATE TABLE operator_actions (
    id          bigserial PRIMARY KEY,
    operator_id bigint NOT NULL,
    action      text NOT NULL,
    target      text NOT NULL,
    order_no    text,
    reason      text NOT NULL,
    -- Written before the action, so a crash leaves it unknown.
    outcome     text NOT NULL DEFAULT 'unknown' CHECK (outcome IN ('unknown', 'done', 'refused')),
    at          timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON operator_actions (order_no);

CREATE TABLE bulk_grants (
    id          uuid PRIMARY KEY,
    name        text NOT NULL UNIQUE,
    operator_id bigint NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);

-- `item` is part of the grant's cause, so a row that is sent again grants nothing more.
CREATE TABLE bulk_grant_rows (
    item      serial PRIMARY KEY,
    batch_id  uuid NOT NULL REFERENCES bulk_grants,
    line      integer NOT NULL,
    -- A user id, or the end of a phone number.
    recipient text NOT NULL,
    user_id   bigint,
    days      integer NOT NULL,
    exports   integer NOT NULL,
    state     text NOT NULL CHECK (state IN ('pending', 'granted', 'refused')),
    refusal   text,
    detail    text,
    CHECK (state = 'refused' OR user_id IS NOT NULL)
);
CREATE UNIQUE INDEX ON bulk_grant_rows (user_id, batch_id) WHERE state <> 'refused';
CREATE INDEX ON bulk_grant_rows (batch_id, line, item);
CREATE INDEX ON bulk_grant_rows (item) WHERE state = 'pending';
