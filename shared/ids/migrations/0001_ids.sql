CREATE TABLE id_workers (
    worker_id     smallint PRIMARY KEY,
    owner         uuid,
    leased_until  timestamptz NOT NULL DEFAULT '-infinity',
    -- No id of this worker has a later time, whatever any clock says.
    time_bound_ms bigint NOT NULL DEFAULT 0
);
INSERT INTO id_workers (worker_id) SELECT generate_series(0, 1023);

CREATE TABLE id_segments (
    name      text PRIMARY KEY,
    last_used bigint NOT NULL
);
