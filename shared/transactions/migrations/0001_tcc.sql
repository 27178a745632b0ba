CREATE TABLE tcc_branches (
    id         text PRIMARY KEY,
    state      text NOT NULL CHECK (state IN ('tried', 'confirmed', 'cancelled')),
    created_at timestamptz NOT NULL DEFAULT now()
);
