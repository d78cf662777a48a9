-- A process that lost its session comes back without looking at the schema again. So the database itself
-- turns away one that is older than the schema, which would otherwise write records of its own format.
ALTER TABLE session ADD schema_version integer NOT NULL DEFAULT 1;

CREATE FUNCTION refuse_older_wftui() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.schema_version < (SELECT max(number) FROM migration) THEN
        RAISE 'a newer wftui has upgraded the database; stop this one, and use the newer';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER refuse_older_wftui BEFORE INSERT ON session FOR EACH ROW EXECUTE FUNCTION refuse_older_wftui();

-- A binary gets its row first, with the size -1 until all its chunks are there. So what a crash leaves can
-- be found. Stored is when it was last put, in nanoseconds since 1970.
ALTER TABLE blob ADD stored bigint NOT NULL DEFAULT 0;
INSERT INTO blob SELECT DISTINCT hash, -1 FROM blob_chunk ON CONFLICT DO NOTHING;
