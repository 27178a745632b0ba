-- Each bytea in this file that is no hash is AES-256-GCM under the owner's key, bound to its column and row.
create table resumes (
    id uuid primary key,
    user_id bigint not null,
    -- Rises with each save that changes something. The ETag is this plus the main resume's.
    version bigint not null default 1,
    -- A resume has either a document, or a main resume and its differences from that.
    document bytea,
    main_id uuid references resumes,
    differences bytea,
    -- What the list shows, so that listing opens no document.
    heading bytea not null,
    -- The imported file, for what the document has no place for.
    source bytea,
    created_at timestamptz not null default now(),
    updated_at timestamptz not null default now(),
    check ((document is null) = (main_id is not null) and (main_id is null) = (differences is null))
);

create index resumes_by_user on resumes (user_id, updated_at desc, id desc);
create index resumes_by_main on resumes (main_id) where main_id is not null;

create table resume_versions (
    id uuid primary key,
    resume_id uuid not null references resumes on delete cascade,
    reason text not null check (reason in ('edit', 'restore', 'named')),
    name bytea check ((name is not null) = (reason = 'named')),
    document bytea not null,
    created_at timestamptz not null default now()
);

create index resume_versions_by_resume on resume_versions (resume_id, created_at desc);

create table resume_shares (
    token_hash bytea primary key,
    -- Rises in the order of commits, so a reader can ask for those after the last that it saw.
    number bigint generated always as identity unique,
    resume_id uuid not null references resumes on delete cascade,
    hidden jsonb not null,
    indexable boolean not null,
    password_hash text,
    -- The token, and what the right password is exchanged for.
    secrets bytea not null,
    guesses integer not null default 0,
    guesses_until timestamptz not null default now(),
    views bigint not null default 0,
    created_at timestamptz not null default now()
);

create index resume_shares_by_resume on resume_shares (resume_id);

-- The contents that the owner has paid to export, which a share link may offer as a PDF.
create table resume_exports (
    resume_id uuid not null references resumes on delete cascade,
    content_hash text not null,
    primary key (resume_id, content_hash)
);
