CREATE TABLE lock_fences (
    name  text PRIMARY KEY,
    token bigint NOT NULL
);
