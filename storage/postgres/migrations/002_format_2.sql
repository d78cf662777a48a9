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
