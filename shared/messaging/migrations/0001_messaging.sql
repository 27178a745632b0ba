-- Rows are deleted once delivered.
CREATE TABLE outbox (
    seq           bigserial PRIMARY KEY,
    id            uuid NOT NULL,
    key           text NOT NULL,
    kind          text NOT NULL,
    payload       jsonb NOT NULL,
    trace         text,
    claimed_until timestamptz NOT NULL DEFAULT '-infinity',
    created_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON outbox (key, seq);

-- Done rows stay for a while, to recognise repeats.
CREATE TABLE inbox (
    seq        bigserial PRIMARY KEY,
    id         uuid NOT NULL UNIQUE,
    key        text NOT NULL,
    kind       text NOT NULL,
    payload    jsonb NOT NULL,
    trace      text,
    state      text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'done', 'dead')),
    failures   integer NOT NULL DEFAULT 0,
    last_error text,
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON inbox (key, seq) WHERE state <> 'done';
CREATE INDEX ON inbox (seq) WHERE state = 'pending';
CREATE INDEX ON inbox USING brin (created_at);
