CREATE TABLE recovery_log (
    seq        bigserial PRIMARY KEY,
    request_id uuid NOT NULL,
    step       text NOT NULL CHECK (step IN ('start', 'change', 'end')),
    object     text,
    before     jsonb,
    after      jsonb,
    at         timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON recovery_log (request_id);

-- A trigger, so that no code path can change a row and forget the log. A change that names no
-- request, such as one typed into psql, gets an id of its own.
CREATE FUNCTION recovery_log_change() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    request uuid := nullif(current_setting('recovery.started', true), '');
BEGIN
    IF request IS NULL THEN
        request := coalesce(nullif(current_setting('recovery.request_id', true), '')::uuid, gen_random_uuid());
        PERFORM set_config('recovery.started', request::text, true);
        INSERT INTO recovery_log (request_id, step) VALUES (request, 'start');
    END IF;
    INSERT INTO recovery_log (request_id, step, object, before, after)
    VALUES (request, 'change', TG_ARGV[0], to_jsonb(OLD), to_jsonb(NEW));
    RETURN NULL;
END $$;

CREATE FUNCTION recovery_log_end() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO recovery_log (request_id, step) VALUES (NEW.request_id, 'end');
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER end_at_commit AFTER INSERT ON recovery_log DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.step = 'start') EXECUTE FUNCTION recovery_log_end();

CREATE PROCEDURE recovery_watch(VARIADIC objects regclass[]) LANGUAGE plpgsql AS $$
DECLARE
    object regclass;
BEGIN
    FOREACH object IN ARRAY objects LOOP
        EXECUTE format('CREATE OR REPLACE TRIGGER recovery AFTER INSERT OR UPDATE OR DELETE ON %s
                        FOR EACH ROW EXECUTE FUNCTION recovery_log_change(%L)', object, object);
    END LOOP;
END $$;

-- Turns the row `expected` into `wanted` (null: no row). False if the table does not hold `expected`.
CREATE FUNCTION recovery_replace(object regclass, expected jsonb, wanted jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    key_columns text := (SELECT string_agg(quote_ident(attname), ', ') FROM pg_index JOIN pg_attribute
                         ON attrelid = indrelid AND attnum = ANY (indkey) WHERE indrelid = object AND indisprimary);
    columns     text := (SELECT string_agg(quote_ident(name), ', ') FROM jsonb_object_keys(wanted) name);
    new_row     text := format('SELECT %s FROM jsonb_populate_record(NULL::%s, $2)', columns, object);
    is_expected text := format('(%1$s) = (SELECT %1$s FROM jsonb_populate_record(NULL::%2$s, $1))
                                AND to_jsonb(present) @> $1', key_columns, object);
    changed     bigint;
BEGIN
    EXECUTE CASE
        WHEN expected IS NULL THEN format('INSERT INTO %s (%s) %s ON CONFLICT DO NOTHING', object, columns, new_row)
        WHEN wanted IS NULL THEN format('DELETE FROM %s present WHERE %s', object, is_expected)
        ELSE format('UPDATE %s present SET (%s) = (%s) WHERE %s', object, columns, new_row, is_expected)
    END USING expected, wanted;
    GET DIAGNOSTICS changed = ROW_COUNT;
    RETURN changed = 1;
END $$;
