-- Copies every table into the schema "seeded", and defines the procedure that copies them back.
CREATE SCHEMA seeded;
CREATE TABLE seeded.moment AS SELECT now() AS taken;
CREATE TABLE seeded.counters AS SELECT sequencename, last_value, start_value FROM pg_sequences WHERE schemaname = 'public';

DO $do$
DECLARE
  source record;
  steps text := '';
BEGIN
  -- Times move with the clock, so that metrics and events stay recent. Flags and users keep their dates.
  FOR source IN
    SELECT table_name AS name,
      string_agg(quote_ident(column_name), ', ' ORDER BY ordinal_position) AS columns,
      string_agg(quote_ident(column_name) || CASE
        WHEN data_type NOT LIKE 'timestamp%' OR (table_name IN ('features', 'users') AND column_name = 'created_at') THEN ''
        WHEN column_name = 'timestamp' THEN ' + hours'
        ELSE ' + age'
      END, ', ' ORDER BY ordinal_position) AS moved
    FROM information_schema.columns
    WHERE table_schema = 'public' AND is_generated = 'NEVER'
      AND table_name IN (SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'migrations')
    GROUP BY table_name
  LOOP
    EXECUTE format('CREATE TABLE seeded.%1$I AS TABLE public.%1$I', source.name);
    steps := steps || format(
      'DELETE FROM public.%1$I; INSERT INTO public.%1$I (%2$s) OVERRIDING SYSTEM VALUE SELECT %3$s FROM seeded.%1$I;',
      source.name, source.columns, source.moved);
  END LOOP;

  EXECUTE format($create$
    CREATE PROCEDURE seeded.restore() LANGUAGE plpgsql SET session_replication_role = replica AS $body$
    DECLARE
      age interval := now() - (SELECT taken FROM seeded.moment);
      hours interval := date_trunc('hour', now()) - (SELECT date_trunc('hour', taken) FROM seeded.moment);
    BEGIN
      %s
      PERFORM setval(quote_ident(sequencename), coalesce(last_value, start_value), last_value IS NOT NULL) FROM seeded.counters;
    END $body$
  $create$, steps);
END $do$;
