create table resumes (
    id uuid primary key,
    user_id bigint not null,
    -- Rises with each save that changes something; it is the ETag.
    version bigint not null default 1,
    document jsonb not null,
    -- The imported file, for what the document has no place for.
    source text,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now()
);

create index resumes_by_user on resumes (user_id, updated_at desc, id desc);
