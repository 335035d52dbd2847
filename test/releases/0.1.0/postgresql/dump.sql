

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA portolan_jobs;

CREATE TYPE portolan_jobs.job_spec AS (
	identifier text,
	payload json,
	queue_name text,
	run_at timestamp with time zone,
	max_attempts smallint,
	job_key text,
	priority smallint,
	flags text[]
);

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE portolan_jobs._private_jobs (
    id bigint NOT NULL,
    job_queue_id integer,
    task_id integer NOT NULL,
    payload json DEFAULT '{}'::json NOT NULL,
    priority smallint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    last_error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    key text,
    locked_at timestamp with time zone,
    locked_by text,
    revision integer DEFAULT 0 NOT NULL,
    flags jsonb,
    is_available boolean GENERATED ALWAYS AS (((locked_at IS NULL) AND (attempts < max_attempts))) STORED NOT NULL,
    CONSTRAINT jobs_key_check CHECK (((length(key) > 0) AND (length(key) <= 512))),
    CONSTRAINT jobs_max_attempts_check CHECK ((max_attempts >= 1))
);

CREATE FUNCTION portolan_jobs.add_job(identifier text, payload json DEFAULT NULL::json, queue_name text DEFAULT NULL::text, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, max_attempts integer DEFAULT NULL::integer, job_key text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, flags text[] DEFAULT NULL::text[], job_key_mode text DEFAULT 'replace'::text) RETURNS portolan_jobs._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
  v_job "portolan_jobs"._private_jobs;
begin
  if (job_key is null or job_key_mode is null or job_key_mode in ('replace', 'preserve_run_at')) then
    select * into v_job
    from "portolan_jobs".add_jobs(
      ARRAY[(
        identifier,
        payload,
        queue_name,
        run_at,
        max_attempts::smallint,
        job_key,
        priority::smallint,
        flags
      )::"portolan_jobs".job_spec],
      (job_key_mode = 'preserve_run_at')
    )
    limit 1;
    return v_job;
  elsif job_key_mode = 'unsafe_dedupe' then
    -- Ensure all the tasks exist
    insert into "portolan_jobs"._private_tasks as tasks (identifier)
    values (add_job.identifier)
    on conflict do nothing;
    -- Ensure all the queues exist
    if add_job.queue_name is not null then
      insert into "portolan_jobs"._private_job_queues as job_queues (queue_name)
      values (add_job.queue_name)
      on conflict do nothing;
    end if;
    -- Insert job, but if one already exists then do nothing, even if the
    -- existing job has already started (and thus represents an out-of-date
    -- world state). This is dangerous because it means that whatever state
    -- change triggered this add_job may not be acted upon (since it happened
    -- after the existing job started executing, but no further job is being
    -- scheduled), but it is useful in very rare circumstances for
    -- de-duplication. If in doubt, DO NOT USE THIS.
    insert into "portolan_jobs"._private_jobs as jobs (
      job_queue_id,
      task_id,
      payload,
      run_at,
      max_attempts,
      key,
      priority,
      flags
    )
      select
        job_queues.id,
        tasks.id,
        coalesce(add_job.payload, '{}'::json),
        coalesce(add_job.run_at, now()),
        coalesce(add_job.max_attempts::smallint, 25::smallint),
        add_job.job_key,
        coalesce(add_job.priority::smallint, 0::smallint),
        (
          select jsonb_object_agg(flag, true)
          from unnest(add_job.flags) as item(flag)
        )
      from "portolan_jobs"._private_tasks as tasks
      left join "portolan_jobs"._private_job_queues as job_queues
      on job_queues.queue_name = add_job.queue_name
      where tasks.identifier = add_job.identifier
    on conflict (key)
      -- Bump the updated_at so that there's something to return
      do update set
        revision = jobs.revision + 1,
        updated_at = now()
      returning *
      into v_job;
    if v_job.revision = 0 then
      perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":1}');
    end if;
    return v_job;
  else
    raise exception 'Invalid job_key_mode value, expected ''replace'', ''preserve_run_at'' or ''unsafe_dedupe''.' using errcode = 'GWBKM';
  end if;
end;
$$;

CREATE FUNCTION portolan_jobs.add_jobs(specs portolan_jobs.job_spec[], job_key_preserve_run_at boolean DEFAULT false) RETURNS SETOF portolan_jobs._private_jobs
    LANGUAGE plpgsql
    AS $$
begin
  -- Ensure all the tasks exist
  insert into "portolan_jobs"._private_tasks as tasks (identifier)
  select distinct spec.identifier
  from unnest(specs) spec
  on conflict do nothing;
  -- Ensure all the queues exist
  insert into "portolan_jobs"._private_job_queues as job_queues (queue_name)
  select distinct spec.queue_name
  from unnest(specs) spec
  where spec.queue_name is not null
  on conflict do nothing;
  -- Ensure any locked jobs have their key cleared - in the case of locked
  -- existing job create a new job instead as it must have already started
  -- executing (i.e. it's world state is out of date, and the fact add_job
  -- has been called again implies there's new information that needs to be
  -- acted upon).
  update "portolan_jobs"._private_jobs as jobs
  set
    key = null,
    attempts = jobs.max_attempts,
    updated_at = now()
  from unnest(specs) spec
  where spec.job_key is not null
  and jobs.key = spec.job_key
  and is_available is not true;

  -- WARNING: this count is not 100% accurate; 'on conflict' clause will cause it to be an overestimate
  perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":' || array_length(specs, 1)::text || '}');

  -- TODO: is there a risk that a conflict could occur depending on the
  -- isolation level?
  return query insert into "portolan_jobs"._private_jobs as jobs (
    job_queue_id,
    task_id,
    payload,
    run_at,
    max_attempts,
    key,
    priority,
    flags
  )
    select
      job_queues.id,
      tasks.id,
      coalesce(spec.payload, '{}'::json),
      coalesce(spec.run_at, now()),
      coalesce(spec.max_attempts, 25),
      spec.job_key,
      coalesce(spec.priority, 0),
      (
        select jsonb_object_agg(flag, true)
        from unnest(spec.flags) as item(flag)
      )
    from unnest(specs) spec
    inner join "portolan_jobs"._private_tasks as tasks
    on tasks.identifier = spec.identifier
    left join "portolan_jobs"._private_job_queues as job_queues
    on job_queues.queue_name = spec.queue_name
  on conflict (key) do update set
    job_queue_id = excluded.job_queue_id,
    task_id = excluded.task_id,
    payload =
      case
      when json_typeof(jobs.payload) = 'array' and json_typeof(excluded.payload) = 'array' then
        (jobs.payload::jsonb || excluded.payload::jsonb)::json
      else
        excluded.payload
      end,
    max_attempts = excluded.max_attempts,
    run_at = (case
      when job_key_preserve_run_at is true and jobs.attempts = 0 then jobs.run_at
      else excluded.run_at
    end),
    priority = excluded.priority,
    revision = jobs.revision + 1,
    flags = excluded.flags,
    -- always reset error/retry state
    attempts = 0,
    last_error = null,
    updated_at = now()
  where jobs.locked_at is null
  returning *;
end;
$$;

CREATE FUNCTION portolan_jobs.complete_jobs(job_ids bigint[]) RETURNS SETOF portolan_jobs._private_jobs
    LANGUAGE sql
    AS $$
  delete from "portolan_jobs"._private_jobs as jobs
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < now() - interval '4 hours'
    )
    returning *;
$$;

CREATE FUNCTION portolan_jobs.force_unlock_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
update "portolan_jobs"._private_jobs as jobs
set locked_at = null, locked_by = null
where locked_by = any(worker_ids);
update "portolan_jobs"._private_job_queues as job_queues
set locked_at = null, locked_by = null
where locked_by = any(worker_ids);
$$;

CREATE FUNCTION portolan_jobs.permanently_fail_jobs(job_ids bigint[], error_message text DEFAULT NULL::text) RETURNS SETOF portolan_jobs._private_jobs
    LANGUAGE sql
    AS $$
  update "portolan_jobs"._private_jobs as jobs
    set
      last_error = coalesce(error_message, 'Manually marked as failed'),
      attempts = max_attempts,
      updated_at = now()
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
    returning *;
$$;

CREATE FUNCTION portolan_jobs.remove_job(job_key text) RETURNS portolan_jobs._private_jobs
    LANGUAGE plpgsql STRICT
    AS $$
declare
  v_job "portolan_jobs"._private_jobs;
begin
  -- Delete job if not locked
  delete from "portolan_jobs"._private_jobs as jobs
    where key = job_key
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
  returning * into v_job;
  if not (v_job is null) then
    perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":-1}');
    return v_job;
  end if;
  -- Otherwise prevent job from retrying, and clear the key
  update "portolan_jobs"._private_jobs as jobs
  set
    key = null,
    attempts = jobs.max_attempts,
    updated_at = now()
  where key = job_key
  returning * into v_job;
  return v_job;
end;
$$;

CREATE FUNCTION portolan_jobs.reschedule_jobs(job_ids bigint[], run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, priority integer DEFAULT NULL::integer, attempts integer DEFAULT NULL::integer, max_attempts integer DEFAULT NULL::integer) RETURNS SETOF portolan_jobs._private_jobs
    LANGUAGE sql
    AS $$
  update "portolan_jobs"._private_jobs as jobs
    set
      run_at = coalesce(reschedule_jobs.run_at, jobs.run_at),
      priority = coalesce(reschedule_jobs.priority::smallint, jobs.priority),
      attempts = coalesce(reschedule_jobs.attempts::smallint, jobs.attempts),
      max_attempts = coalesce(reschedule_jobs.max_attempts::smallint, jobs.max_attempts),
      updated_at = now()
    where id = any(job_ids)
    and (
      locked_at is null
    or
      locked_at < NOW() - interval '4 hours'
    )
    returning *;
$$;

CREATE TABLE portolan_jobs._private_job_queues (
    id integer NOT NULL,
    queue_name text NOT NULL,
    locked_at timestamp with time zone,
    locked_by text,
    is_available boolean GENERATED ALWAYS AS ((locked_at IS NULL)) STORED NOT NULL,
    CONSTRAINT job_queues_queue_name_check CHECK ((length(queue_name) <= 128))
);

CREATE TABLE portolan_jobs._private_known_crontabs (
    identifier text NOT NULL,
    known_since timestamp with time zone NOT NULL,
    last_execution timestamp with time zone
);

CREATE TABLE portolan_jobs._private_tasks (
    id integer NOT NULL,
    identifier text NOT NULL,
    CONSTRAINT tasks_identifier_check CHECK ((length(identifier) <= 128))
);

ALTER TABLE portolan_jobs._private_job_queues ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME portolan_jobs.job_queues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW portolan_jobs.jobs AS
 SELECT jobs.id,
    job_queues.queue_name,
    tasks.identifier AS task_identifier,
    jobs.priority,
    jobs.run_at,
    jobs.attempts,
    jobs.max_attempts,
    jobs.last_error,
    jobs.created_at,
    jobs.updated_at,
    jobs.key,
    jobs.locked_at,
    jobs.locked_by,
    jobs.revision,
    jobs.flags
   FROM ((portolan_jobs._private_jobs jobs
     JOIN portolan_jobs._private_tasks tasks ON ((tasks.id = jobs.task_id)))
     LEFT JOIN portolan_jobs._private_job_queues job_queues ON ((job_queues.id = jobs.job_queue_id)));

ALTER TABLE portolan_jobs._private_jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME portolan_jobs.jobs_id_seq1
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE portolan_jobs.migrations (
    id integer NOT NULL,
    ts timestamp with time zone DEFAULT now() NOT NULL,
    breaking boolean DEFAULT false NOT NULL
);

ALTER TABLE portolan_jobs._private_tasks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME portolan_jobs.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.portolan_head (
    id integer NOT NULL,
    database_id text NOT NULL,
    sequence bigint NOT NULL,
    logged_at bigint NOT NULL,
    pruned_through bigint NOT NULL
);

CREATE TABLE public.portolan_lease (
    subject text NOT NULL,
    server_id text NOT NULL,
    server_name text NOT NULL,
    server_host text NOT NULL,
    epoch integer NOT NULL,
    expires_at bigint NOT NULL
);

CREATE TABLE public.portolan_log (
    sequence bigint NOT NULL,
    revision bigint NOT NULL,
    kind text NOT NULL,
    topic text NOT NULL,
    resource_id text,
    runtime_id text,
    host text,
    logged_at bigint NOT NULL,
    happened_at bigint NOT NULL,
    document text NOT NULL
);

CREATE TABLE public.portolan_migration (
    name text NOT NULL
);

CREATE TABLE public.portolan_record (
    id text NOT NULL,
    type text NOT NULL,
    server_id text NOT NULL,
    document text NOT NULL
);

CREATE TABLE public.portolan_resource (
    id text NOT NULL,
    type text NOT NULL,
    document text NOT NULL
);

INSERT INTO portolan_jobs._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, '01MATB9V1C12KGGZ2TKY84KXY8');

INSERT INTO portolan_jobs.migrations VALUES (1, '2026-12-26 23:34:44.697617+00', true);
INSERT INTO portolan_jobs.migrations VALUES (2, '2026-12-26 23:34:44.774818+00', false);
INSERT INTO portolan_jobs.migrations VALUES (3, '2026-12-26 23:34:44.848639+00', true);
INSERT INTO portolan_jobs.migrations VALUES (4, '2026-12-26 23:34:44.894316+00', false);
INSERT INTO portolan_jobs.migrations VALUES (5, '2026-12-26 23:34:44.928407+00', false);
INSERT INTO portolan_jobs.migrations VALUES (6, '2026-12-26 23:34:44.955604+00', false);
INSERT INTO portolan_jobs.migrations VALUES (7, '2026-12-26 23:34:44.978497+00', false);
INSERT INTO portolan_jobs.migrations VALUES (8, '2026-12-26 23:34:44.985789+00', false);
INSERT INTO portolan_jobs.migrations VALUES (9, '2026-12-26 23:34:44.997898+00', false);
INSERT INTO portolan_jobs.migrations VALUES (10, '2026-12-26 23:34:44.999651+00', false);
INSERT INTO portolan_jobs.migrations VALUES (11, '2026-12-26 23:34:45.000743+00', true);
INSERT INTO portolan_jobs.migrations VALUES (12, '2026-12-26 23:34:45.086502+00', false);
INSERT INTO portolan_jobs.migrations VALUES (13, '2026-12-26 23:34:45.117839+00', true);
INSERT INTO portolan_jobs.migrations VALUES (14, '2026-12-26 23:34:45.158454+00', true);
INSERT INTO portolan_jobs.migrations VALUES (15, '2026-12-26 23:34:45.216357+00', false);
INSERT INTO portolan_jobs.migrations VALUES (16, '2026-12-26 23:34:45.248532+00', true);
INSERT INTO portolan_jobs.migrations VALUES (17, '2026-12-26 23:34:45.291453+00', false);
INSERT INTO portolan_jobs.migrations VALUES (18, '2026-12-26 23:34:45.307975+00', false);
INSERT INTO portolan_jobs.migrations VALUES (19, '2026-12-26 23:34:45.326595+00', true);

INSERT INTO public.portolan_head VALUES (1, '01MATB9S6EBYF3ZGN0YX2VJPET', 33, 1798328089799, 0);

INSERT INTO public.portolan_lease VALUES ('runtime 01MATB9VTQG058M0CVA21E8JHR', '01MATB9V1C12KGGZ2TKY84KXY8', 'here:35747', 'here', 6, 1798328089990);
INSERT INTO public.portolan_lease VALUES ('server 01MATB9V1C12KGGZ2TKY84KXY8', '01MATB9V1C12KGGZ2TKY84KXY8', 'here:35747', 'here', 4, 1798328090024);
INSERT INTO public.portolan_lease VALUES ('host here', '01MATB9V1C12KGGZ2TKY84KXY8', 'here:35747', 'here', 4, 1798328090031);

INSERT INTO public.portolan_log VALUES (1, 1, 'change', 'container-runtime', '01MATB9VTQG058M0CVA21E8JHR', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086384, 1798328086384, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.384Z"}}');
INSERT INTO public.portolan_log VALUES (2, 5, 'change', 'container-volume', '01MATB9W0ZT5TTMJJE17X1MN0G', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086559, 1798328086559, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}}');
INSERT INTO public.portolan_log VALUES (3, 5, 'change', 'container-volume', '01MATB9W0ZT5TTMJJE17X1MN0H', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086559, 1798328086559, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0H","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}}');
INSERT INTO public.portolan_log VALUES (4, 5, 'change', 'fs-directory', '01MATB9W10G98XSWC5T1TMM6VZ', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086559, 1798328086559, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6VZ","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0G/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0G","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0G","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}}');
INSERT INTO public.portolan_log VALUES (5, 5, 'change', 'fs-directory', '01MATB9W10G98XSWC5T1TMM6W0', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086559, 1798328086559, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W0","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}}');
INSERT INTO public.portolan_log VALUES (6, 6, 'change', 'container-image', '01MATB9W10G98XSWC5T1TMM6W1', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086559, 1798328086559, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W1","createdAt":"2026-12-26T23:34:46.559Z","type":"container-image","key":"01MATB9VTQG058M0CVA21E8JHR/container-image/sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-26T23:34:42.257Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}}');
INSERT INTO public.portolan_log VALUES (7, 9, 'change', 'container-network', '01MATB9W2E68B5WYDEA0XJ479N', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086606, 1798328086606, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479N","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/bridge","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}}');
INSERT INTO public.portolan_log VALUES (8, 9, 'change', 'container-network', '01MATB9W2E68B5WYDEA0XJ479P', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086606, 1798328086606, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479P","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/host","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}}');
INSERT INTO public.portolan_log VALUES (9, 9, 'change', 'container-network', '01MATB9W2E68B5WYDEA0XJ479Q', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086606, 1798328086606, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479Q","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/none","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}}');
INSERT INTO public.portolan_log VALUES (10, 16, 'change', 'container-instance', '01MATB9W4A7295CQZVTPQG2YQV', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (11, 16, 'change', 'container-exec-env', '01MATB9W4BCX2DJMC6982CHRSQ', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSQ","createdAt":"2026-12-26T23:34:46.666Z","type":"container-exec-env","key":"01MATB9W4A7295CQZVTPQG2YQV/container-exec-env/","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (12, 16, 'change', 'container-mount', '01MATB9W4BCX2DJMC6982CHRSR', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSR","createdAt":"2026-12-26T23:34:46.666Z","type":"container-mount","key":"01MATB9W4A7295CQZVTPQG2YQV/container-mount//uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (13, 16, 'change', 'container-port', '01MATB9W4BCX2DJMC6982CHRSS', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSS","createdAt":"2026-12-26T23:34:46.666Z","type":"container-port","key":"01MATB9W4A7295CQZVTPQG2YQV/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (14, 16, 'change', 'fs-directory', '01MATB9W4BCX2DJMC6982CHRST', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRST","createdAt":"2026-12-26T23:34:46.666Z","type":"fs-directory","key":"01MATB9W4BCX2DJMC6982CHRSR/fs-directory//uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W4BCX2DJMC6982CHRSR","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W4BCX2DJMC6982CHRSV","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (15, 16, 'change', 'directory', '01MATB9W4BCX2DJMC6982CHRSV', NULL, NULL, 1798328086666, 1798328086666, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSV","createdAt":"2026-12-26T23:34:46.666Z","type":"directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (16, 16, 'change', 'fs-directory', '01MATB9W10G98XSWC5T1TMM6W0', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086666, 1798328086666, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W0","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W0","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W4BCX2DJMC6982CHRSV","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}}');
INSERT INTO public.portolan_log VALUES (17, 20, 'change', 'container-instance', '01MATB9W5ZWGKWWN48B8JZW2ZJ', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086719, 1798328086719, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZJ","createdAt":"2026-12-26T23:34:46.719Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/4d81b921c01258e9a43a2f33473cb2891dfc67b284a3ebdcad179ad0dba51058","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"4d81b921c01258e9a43a2f33473cb2891dfc67b284a3ebdcad179ad0dba51058","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":null,"hostname":"4d81b921c012","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":null,"finishedAt":null,"labels":{},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}}');
INSERT INTO public.portolan_log VALUES (18, 20, 'change', 'container-exec-env', '01MATB9W5ZWGKWWN48B8JZW2ZK', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086719, 1798328086719, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZK","createdAt":"2026-12-26T23:34:46.719Z","type":"container-exec-env","key":"01MATB9W5ZWGKWWN48B8JZW2ZJ/container-exec-env/","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZJ","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}}');
INSERT INTO public.portolan_log VALUES (19, 20, 'change', 'container-mount', '01MATB9W5ZWGKWWN48B8JZW2ZM', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086719, 1798328086719, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZM","createdAt":"2026-12-26T23:34:46.719Z","type":"container-mount","key":"01MATB9W5ZWGKWWN48B8JZW2ZJ/container-mount//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZJ","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}}');
INSERT INTO public.portolan_log VALUES (20, 20, 'change', 'fs-directory', '01MATB9W60GRN7MN0Z3KPQGVV5', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086719, 1798328086719, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W60GRN7MN0Z3KPQGVV5","createdAt":"2026-12-26T23:34:46.719Z","type":"fs-directory","key":"01MATB9W5ZWGKWWN48B8JZW2ZM/fs-directory//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZM","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}}');
INSERT INTO public.portolan_log VALUES (21, 21, 'change', 'container-runtime', '01MATB9VTQG058M0CVA21E8JHR', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086767, 1798328086767, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.384Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.767Z"}}');
INSERT INTO public.portolan_log VALUES (22, 24, 'change', 'fs-directory', '01MATB9W9MWM2QQW1CR74QWCT3', NULL, 'here', 1798328086836, 1798328086836, '{"before":null,"after":{"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","id":"01MATB9W9MWM2QQW1CR74QWCT3","createdAt":"2026-12-26T23:34:46.836Z","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MATB9W9NXAH7KQ1RX7G1RA8K","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}}');
INSERT INTO public.portolan_log VALUES (23, 24, 'change', 'directory', '01MATB9W9NXAH7KQ1RX7G1RA8K', NULL, NULL, 1798328086836, 1798328086836, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W9NXAH7KQ1RX7G1RA8K","createdAt":"2026-12-26T23:34:46.836Z","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}}');
INSERT INTO public.portolan_log VALUES (24, 24, 'change', 'fs-directory', '01MATB9W60GRN7MN0Z3KPQGVV5', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086836, 1798328086836, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W60GRN7MN0Z3KPQGVV5","createdAt":"2026-12-26T23:34:46.719Z","type":"fs-directory","key":"01MATB9W5ZWGKWWN48B8JZW2ZM/fs-directory//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZM","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W60GRN7MN0Z3KPQGVV5","createdAt":"2026-12-26T23:34:46.719Z","type":"fs-directory","key":"01MATB9W5ZWGKWWN48B8JZW2ZM/fs-directory//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZM","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W9NXAH7KQ1RX7G1RA8K","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}}');
INSERT INTO public.portolan_log VALUES (25, 25, 'change', 'tool', '01MATB9WBV9475KQN6TPSTZQ1S', NULL, NULL, 1798328086907, 1798328086907, '{"before":null,"after":{"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9WBV9475KQN6TPSTZQ1S","createdAt":"2026-12-26T23:34:46.907Z","type":"tool","key":"01MATB9WBV9475KQN6TPSTZQ1R","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.907Z"}}');
INSERT INTO public.portolan_log VALUES (26, 26, 'change', 'container-volume', '01MATB9W0ZT5TTMJJE17X1MN0G', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328086989, 1798328086989, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"},"after":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.989Z"}}');
INSERT INTO public.portolan_log VALUES (27, 28, 'change', 'fs-directory', '01MATB9W10G98XSWC5T1TMM6VZ', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328087071, 1798328087071, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6VZ","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0G/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0G","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0G","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"},"after":null}');
INSERT INTO public.portolan_log VALUES (28, 28, 'change', 'container-volume', '01MATB9W0ZT5TTMJJE17X1MN0G', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328087071, 1798328087071, '{"before":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.989Z"},"after":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":true,"updatedAt":"2026-12-26T23:34:47.071Z"}}');
INSERT INTO public.portolan_log VALUES (29, 29, 'change', 'container-instance', '01MATB9W4A7295CQZVTPQG2YQV', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328087210, 1798328087210, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"},"after":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:47.210Z"}}');
INSERT INTO public.portolan_log VALUES (30, 30, 'change', 'container-instance', '01MATB9W4A7295CQZVTPQG2YQV', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328087332, 1798328087332, '{"before":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:47.210Z"},"after":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:47.332Z"}}');
INSERT INTO public.portolan_log VALUES (31, 31, 'event', 'renamed', '01MATB9W4A7295CQZVTPQG2YQV', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328087332, 1798328087291, '{"at":"2026-12-26T23:34:47.291Z","action":"renamed","containerName":"front","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MATB9VTQG058M0CVA21E8JHR","resourceId":"01MATB9W4A7295CQZVTPQG2YQV","containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","inferred":false}');
INSERT INTO public.portolan_log VALUES (32, 32, 'change', 'container-runtime', '01MATB9VTQG058M0CVA21E8JHR', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328089422, 1798328089422, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.767Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:49.422Z"}}');
INSERT INTO public.portolan_log VALUES (33, 33, 'change', 'container-runtime', '01MATB9VTQG058M0CVA21E8JHR', '01MATB9VTQG058M0CVA21E8JHR', 'here', 1798328089799, 1798328089799, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:49.422Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:49.799Z"}}');

INSERT INTO public.portolan_migration VALUES ('0001_initial.sql');

INSERT INTO public.portolan_record VALUES ('01MATB9X0115J7RXKRSDPD8NXV', 'operation', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATB9X0115J7RXKRSDPD8NXT","sandboxId":null,"undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}],"paused":[],"journal":null,"id":"01MATB9X0115J7RXKRSDPD8NXV"}');
INSERT INTO public.portolan_record VALUES ('01MATB9X0115J7RXKRSDPD8NXT', 'snapshot', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"snapshot","id":"01MATB9X0115J7RXKRSDPD8NXT","label":null,"createdAt":"2026-12-26T23:34:47.553Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":4,"domains":[{"boundaryId":"01MATB9W9MWM2QQW1CR74QWCT3","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}]}');
INSERT INTO public.portolan_record VALUES ('01MATB9X5JB2NZWJAPVCEQMKC9', 'operation', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":4,"error":null,"snapshotId":"01MATB9X0115J7RXKRSDPD8NXT","sandboxId":null,"undoId":"01MATB9X8MEY8ZX18BRCP79CBZ","warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}],"paused":[],"journal":null,"id":"01MATB9X5JB2NZWJAPVCEQMKC9"}');
INSERT INTO public.portolan_record VALUES ('01MATB9X8MEY8ZX18BRCP79CBZ', 'snapshot', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"snapshot","id":"01MATB9X8MEY8ZX18BRCP79CBZ","label":"Before restoring 01MATB9X0115J7RXKRSDPD8NXT","createdAt":"2026-12-26T23:34:47.828Z","status":"ready","isUndo":true,"sandboxId":null,"sizeBytes":6,"domains":[{"boundaryId":"01MATB9W9MWM2QQW1CR74QWCT3","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[]}');
INSERT INTO public.portolan_record VALUES ('01MATB9XX5DAFD8QWKPF6VFVWB', 'operation', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATB9XX5DAFD8QWKPF6VFVWA","sandboxId":"01MATB9XNHTSDKM6YQKS1FY3F4","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}],"paused":[],"journal":null,"id":"01MATB9XX5DAFD8QWKPF6VFVWB"}');
INSERT INTO public.portolan_record VALUES ('01MATB9XNR7BHQGWRK4DE2PTP4', 'operation', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATB9XNR7BHQGWRK4DE2PTP3","sandboxId":"01MATB9XNHTSDKM6YQKS1FY3F4","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}],"paused":[],"journal":null,"id":"01MATB9XNR7BHQGWRK4DE2PTP4"}');
INSERT INTO public.portolan_record VALUES ('01MATB9XNR7BHQGWRK4DE2PTP3', 'snapshot', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"snapshot","id":"01MATB9XNR7BHQGWRK4DE2PTP3","label":null,"createdAt":"2026-12-26T23:34:48.248Z","status":"ready","isUndo":false,"sandboxId":"01MATB9XNHTSDKM6YQKS1FY3F4","sizeBytes":4,"domains":[{"boundaryId":"01MATB9W9MWM2QQW1CR74QWCT3","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}]}');
INSERT INTO public.portolan_record VALUES ('01MATB9XNHTSDKM6YQKS1FY3F4', 'sandbox', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"sandbox","id":"01MATB9XNHTSDKM6YQKS1FY3F4","label":null,"createdAt":"2026-12-26T23:34:48.248Z","state":"open","baseId":"01MATB9XNR7BHQGWRK4DE2PTP3"}');
INSERT INTO public.portolan_record VALUES ('01MATB9XX5DAFD8QWKPF6VFVWA', 'snapshot', '01MATB9V1C12KGGZ2TKY84KXY8', '{"kind":"snapshot","id":"01MATB9XX5DAFD8QWKPF6VFVWA","label":null,"createdAt":"2026-12-26T23:34:48.485Z","status":"ready","isUndo":false,"sandboxId":"01MATB9XNHTSDKM6YQKS1FY3F4","sizeBytes":4,"domains":[{"boundaryId":"01MATB9W9MWM2QQW1CR74QWCT3","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATB9W5ZWGKWWN48B8JZW2ZJ"}]}');

INSERT INTO public.portolan_resource VALUES ('01MATB9W0ZT5TTMJJE17X1MN0H', 'container-volume', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0H","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W10G98XSWC5T1TMM6W1', 'container-image', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W1","createdAt":"2026-12-26T23:34:46.559Z","type":"container-image","key":"01MATB9VTQG058M0CVA21E8JHR/container-image/sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-26T23:34:42.257Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.559Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W2E68B5WYDEA0XJ479N', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479N","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/bridge","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W2E68B5WYDEA0XJ479P', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479P","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/host","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W2E68B5WYDEA0XJ479Q', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W2E68B5WYDEA0XJ479Q","createdAt":"2026-12-26T23:34:46.606Z","type":"container-network","key":"01MATB9VTQG058M0CVA21E8JHR/container-network/none","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.606Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W10G98XSWC5T1TMM6W0', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W10G98XSWC5T1TMM6W0","createdAt":"2026-12-26T23:34:46.559Z","type":"fs-directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W4BCX2DJMC6982CHRSV","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W0ZT5TTMJJE17X1MN0G', 'container-volume', '{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W0ZT5TTMJJE17X1MN0G","createdAt":"2026-12-26T23:34:46.559Z","type":"container-volume","key":"01MATB9VTQG058M0CVA21E8JHR/container-volume/gone","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null}],"missing":true,"updatedAt":"2026-12-26T23:34:47.071Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9VTQG058M0CVA21E8JHR', 'container-runtime', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9VTQG058M0CVA21E8JHR","createdAt":"2026-12-26T23:34:46.384Z","type":"container-runtime","key":"01MATB9VVG77P46BSGY1KC1SZW","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATB9V1C12KGGZ2TKY84KXY8","host":"here"},"fingerprint":"86f8f76a2ba6ecabad24c3780cf9bfda9651731716cb07b253bd110e57c24a2f simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:49.799Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4BCX2DJMC6982CHRSQ', 'container-exec-env', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSQ","createdAt":"2026-12-26T23:34:46.666Z","type":"container-exec-env","key":"01MATB9W4A7295CQZVTPQG2YQV/container-exec-env/","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4BCX2DJMC6982CHRSR', 'container-mount', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSR","createdAt":"2026-12-26T23:34:46.666Z","type":"container-mount","key":"01MATB9W4A7295CQZVTPQG2YQV/container-mount//uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W0ZT5TTMJJE17X1MN0H","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4BCX2DJMC6982CHRSS', 'container-port', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSS","createdAt":"2026-12-26T23:34:46.666Z","type":"container-port","key":"01MATB9W4A7295CQZVTPQG2YQV/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MATB9W4A7295CQZVTPQG2YQV","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4BCX2DJMC6982CHRST', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRST","createdAt":"2026-12-26T23:34:46.666Z","type":"fs-directory","key":"01MATB9W4BCX2DJMC6982CHRSR/fs-directory//uploads","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MATB9W0ZT5TTMJJE17X1MN0H","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W4BCX2DJMC6982CHRSR","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W4BCX2DJMC6982CHRSV","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4BCX2DJMC6982CHRSV', 'directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W4BCX2DJMC6982CHRSV","createdAt":"2026-12-26T23:34:46.666Z","type":"directory","key":"01MATB9W0ZT5TTMJJE17X1MN0H/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.666Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W5ZWGKWWN48B8JZW2ZJ', 'container-instance', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZJ","createdAt":"2026-12-26T23:34:46.719Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/4d81b921c01258e9a43a2f33473cb2891dfc67b284a3ebdcad179ad0dba51058","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"4d81b921c01258e9a43a2f33473cb2891dfc67b284a3ebdcad179ad0dba51058","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":null,"hostname":"4d81b921c012","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":null,"finishedAt":null,"labels":{},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W5ZWGKWWN48B8JZW2ZK', 'container-exec-env', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZK","createdAt":"2026-12-26T23:34:46.719Z","type":"container-exec-env","key":"01MATB9W5ZWGKWWN48B8JZW2ZJ/container-exec-env/","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZJ","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W5ZWGKWWN48B8JZW2ZM', 'container-mount', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W5ZWGKWWN48B8JZW2ZM","createdAt":"2026-12-26T23:34:46.719Z","type":"container-mount","key":"01MATB9W5ZWGKWWN48B8JZW2ZJ/container-mount//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZJ","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:46.719Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W9MWM2QQW1CR74QWCT3', 'fs-directory', '{"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","id":"01MATB9W9MWM2QQW1CR74QWCT3","createdAt":"2026-12-26T23:34:46.836Z","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MATB9W9NXAH7KQ1RX7G1RA8K","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W9NXAH7KQ1RX7G1RA8K', 'directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W9NXAH7KQ1RX7G1RA8K","createdAt":"2026-12-26T23:34:46.836Z","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W60GRN7MN0Z3KPQGVV5', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9W60GRN7MN0Z3KPQGVV5","createdAt":"2026-12-26T23:34:46.719Z","type":"fs-directory","key":"01MATB9W5ZWGKWWN48B8JZW2ZM/fs-directory//app","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATB9W5ZWGKWWN48B8JZW2ZM","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATB9W9NXAH7KQ1RX7G1RA8K","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-26T23:34:46.836Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9WBV9475KQN6TPSTZQ1S', 'tool', '{"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATB9WBV9475KQN6TPSTZQ1S","createdAt":"2026-12-26T23:34:46.907Z","type":"tool","key":"01MATB9WBV9475KQN6TPSTZQ1R","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"missing":false,"updatedAt":"2026-12-26T23:34:46.907Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATB9W4A7295CQZVTPQG2YQV', 'container-instance', '{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATB9W4A7295CQZVTPQG2YQV","createdAt":"2026-12-26T23:34:46.666Z","type":"container-instance","key":"01MATB9VTQG058M0CVA21E8JHR/container-instance/1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","runtimeId":"01MATB9VTQG058M0CVA21E8JHR","facts":{"containerId":"1e59e17dd2979c9ba7024ed9f63a3db156cc0c4eb6fce057eca66c6fb2f38a7f","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:d5ed46b51337b2d228e23b79290929233d0581eb5a4f02777ecf981e36c89fad","pid":1003,"hostname":"1e59e17dd297","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-26T23:34:42.262Z","startedAt":"2026-12-26T23:34:42.262Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATB9W2E68B5WYDEA0XJ479N","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATB9VTQG058M0CVA21E8JHR","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATB9W10G98XSWC5T1TMM6W1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATB9W2E68B5WYDEA0XJ479N","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-26T23:34:47.332Z"}');

SELECT pg_catalog.setval('portolan_jobs.job_queues_id_seq', 1, false);

SELECT pg_catalog.setval('portolan_jobs.jobs_id_seq1', 1, false);

SELECT pg_catalog.setval('portolan_jobs.tasks_id_seq', 2, true);

ALTER TABLE ONLY portolan_jobs._private_job_queues
    ADD CONSTRAINT job_queues_pkey1 PRIMARY KEY (id);

ALTER TABLE ONLY portolan_jobs._private_job_queues
    ADD CONSTRAINT job_queues_queue_name_key UNIQUE (queue_name);

ALTER TABLE ONLY portolan_jobs._private_jobs
    ADD CONSTRAINT jobs_key_key1 UNIQUE (key);

ALTER TABLE ONLY portolan_jobs._private_jobs
    ADD CONSTRAINT jobs_pkey1 PRIMARY KEY (id);

ALTER TABLE ONLY portolan_jobs._private_known_crontabs
    ADD CONSTRAINT known_crontabs_pkey PRIMARY KEY (identifier);

ALTER TABLE ONLY portolan_jobs.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY portolan_jobs._private_tasks
    ADD CONSTRAINT tasks_identifier_key UNIQUE (identifier);

ALTER TABLE ONLY portolan_jobs._private_tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.portolan_head
    ADD CONSTRAINT portolan_head_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.portolan_lease
    ADD CONSTRAINT portolan_lease_pkey PRIMARY KEY (subject);

ALTER TABLE ONLY public.portolan_log
    ADD CONSTRAINT portolan_log_pkey PRIMARY KEY (sequence);

ALTER TABLE ONLY public.portolan_migration
    ADD CONSTRAINT portolan_migration_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.portolan_record
    ADD CONSTRAINT portolan_record_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.portolan_resource
    ADD CONSTRAINT portolan_resource_pkey PRIMARY KEY (id);

CREATE INDEX jobs_main_index ON portolan_jobs._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id, job_queue_id) WHERE (is_available = true);

CREATE INDEX jobs_no_queue_index ON portolan_jobs._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id) WHERE ((is_available = true) AND (job_queue_id IS NULL));

CREATE INDEX portolan_log_kind_sequence_idx ON public.portolan_log USING btree (kind, sequence);

CREATE INDEX portolan_log_resource_id_sequence_idx ON public.portolan_log USING btree (resource_id, sequence);

ALTER TABLE portolan_jobs._private_job_queues ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_jobs ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_known_crontabs ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_tasks ENABLE ROW LEVEL SECURITY;

