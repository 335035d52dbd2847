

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
    pruned_through bigint NOT NULL,
    pruned_logged_at bigint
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
    document text NOT NULL,
    container_name text,
    count_change integer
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

CREATE TABLE public.portolan_watch_span (
    id text NOT NULL,
    runtime_id text NOT NULL,
    since bigint NOT NULL,
    until bigint NOT NULL,
    is_open boolean NOT NULL
);

INSERT INTO portolan_jobs._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, '01MB6BVGPAEQYS87WRG7693ZHZ');

INSERT INTO portolan_jobs.migrations VALUES (1, '2026-12-31 15:35:17.9006+00', true);
INSERT INTO portolan_jobs.migrations VALUES (2, '2026-12-31 15:35:17.908112+00', false);
INSERT INTO portolan_jobs.migrations VALUES (3, '2026-12-31 15:35:17.912027+00', true);
INSERT INTO portolan_jobs.migrations VALUES (4, '2026-12-31 15:35:17.914+00', false);
INSERT INTO portolan_jobs.migrations VALUES (5, '2026-12-31 15:35:17.915564+00', false);
INSERT INTO portolan_jobs.migrations VALUES (6, '2026-12-31 15:35:17.917199+00', false);
INSERT INTO portolan_jobs.migrations VALUES (7, '2026-12-31 15:35:17.918677+00', false);
INSERT INTO portolan_jobs.migrations VALUES (8, '2026-12-31 15:35:17.920263+00', false);
INSERT INTO portolan_jobs.migrations VALUES (9, '2026-12-31 15:35:17.921949+00', false);
INSERT INTO portolan_jobs.migrations VALUES (10, '2026-12-31 15:35:17.923003+00', false);
INSERT INTO portolan_jobs.migrations VALUES (11, '2026-12-31 15:35:17.92376+00', true);
INSERT INTO portolan_jobs.migrations VALUES (12, '2026-12-31 15:35:17.937713+00', false);
INSERT INTO portolan_jobs.migrations VALUES (13, '2026-12-31 15:35:17.938853+00', true);
INSERT INTO portolan_jobs.migrations VALUES (14, '2026-12-31 15:35:17.940276+00', true);
INSERT INTO portolan_jobs.migrations VALUES (15, '2026-12-31 15:35:17.94148+00', false);
INSERT INTO portolan_jobs.migrations VALUES (16, '2026-12-31 15:35:17.942422+00', true);
INSERT INTO portolan_jobs.migrations VALUES (17, '2026-12-31 15:35:17.944652+00', false);
INSERT INTO portolan_jobs.migrations VALUES (18, '2026-12-31 15:35:17.946536+00', false);
INSERT INTO portolan_jobs.migrations VALUES (19, '2026-12-31 15:35:17.948043+00', true);

INSERT INTO public.portolan_head VALUES (1, '01MB6BVGKQ0ATEMZC3193PC8PA', 37, 1798731318725, 0, NULL);

INSERT INTO public.portolan_lease VALUES ('runtime 01MB6BVGR64XS04XEFASMZYWAP', '01MB6BVGPAEQYS87WRG7693ZHZ', 'here:45207', 'here', 6, 1798731318757);
INSERT INTO public.portolan_lease VALUES ('server 01MB6BVGPAEQYS87WRG7693ZHZ', '01MB6BVGPAEQYS87WRG7693ZHZ', 'here:45207', 'here', 4, 1798731318763);
INSERT INTO public.portolan_lease VALUES ('host here', '01MB6BVGPAEQYS87WRG7693ZHZ', 'here:45207', 'here', 4, 1798731318764);

INSERT INTO public.portolan_log VALUES (1, 1, 'change', 'container-runtime', '01MB6BVGR64XS04XEFASMZYWAP', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318025, 1798731318025, '{"before":null,"after":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.025Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (2, 5, 'change', 'container-volume', '01MB6BVGRT4ZBJMF6AJTMWTE8R', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318042, 1798731318042, '{"before":null,"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (3, 5, 'change', 'container-volume', '01MB6BVGRT4ZBJMF6AJTMWTE8S', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318042, 1798731318042, '{"before":null,"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8S","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (4, 5, 'change', 'fs-directory', '01MB6BVGRT4ZBJMF6AJTMWTE8T', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318042, 1798731318042, '{"before":null,"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8T","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8R/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8R","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8R","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (5, 5, 'change', 'fs-directory', '01MB6BVGRT4ZBJMF6AJTMWTE8V', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318042, 1798731318042, '{"before":null,"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8V","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (6, 6, 'change', 'container-image', '01MB6BVGS09THT4DM5431FE4CZ', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318048, 1798731318048, '{"before":null,"after":{"id":"01MB6BVGS09THT4DM5431FE4CZ","type":"container-image","key":"01MB6BVGR64XS04XEFASMZYWAP/container-image/sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T15:35:17.637Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (7, 9, 'change', 'container-network', '01MB6BVGS09THT4DM5431FE4D0', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318048, 1798731318048, '{"before":null,"after":{"id":"01MB6BVGS09THT4DM5431FE4D0","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/bridge","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (8, 9, 'change', 'container-network', '01MB6BVGS09THT4DM5431FE4D1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318048, 1798731318048, '{"before":null,"after":{"id":"01MB6BVGS09THT4DM5431FE4D1","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/host","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (9, 9, 'change', 'container-network', '01MB6BVGS09THT4DM5431FE4D2', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318048, 1798731318048, '{"before":null,"after":{"id":"01MB6BVGS09THT4DM5431FE4D2","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/none","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (10, 16, 'change', 'container-instance', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1003,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:17.637Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (11, 16, 'change', 'container-exec-env', '01MB6BVGS7MKBYT0AHK9VMZ2P2', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P2","type":"container-exec-env","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-exec-env/","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (12, 16, 'change', 'container-mount', '01MB6BVGS7MKBYT0AHK9VMZ2P3', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P3","type":"container-mount","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-mount//uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (13, 16, 'change', 'container-port', '01MB6BVGS7MKBYT0AHK9VMZ2P4', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P4","type":"container-port","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (14, 16, 'change', 'fs-directory', '01MB6BVGS7MKBYT0AHK9VMZ2P5', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P5","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P3/fs-directory//uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P3","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (15, 16, 'change', 'directory', '01MB6BVGS7MKBYT0AHK9VMZ2P6', NULL, NULL, 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P6","type":"directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (16, 16, 'change', 'fs-directory', '01MB6BVGRT4ZBJMF6AJTMWTE8V', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8V","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"},"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8V","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (32, 32, 'event', 'started', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318139, 1798731318127, '{"at":"2026-12-31T15:35:18.127Z","action":"started","containerName":"web","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (17, 20, 'change', 'container-instance', '01MB6BVGS7MKBYT0AHK9VMZ2P7', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P7","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/310e267338e781dee22fb2ab2e4a0c76ad312c7b6559b617012407722a88a336","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"310e267338e781dee22fb2ab2e4a0c76ad312c7b6559b617012407722a88a336","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":null,"hostname":"310e267338e7","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (18, 20, 'change', 'container-exec-env', '01MB6BVGS7MKBYT0AHK9VMZ2P8', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P8","type":"container-exec-env","key":"01MB6BVGS7MKBYT0AHK9VMZ2P7/container-exec-env/","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (19, 20, 'change', 'container-mount', '01MB6BVGS7MKBYT0AHK9VMZ2P9', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P9","type":"container-mount","key":"01MB6BVGS7MKBYT0AHK9VMZ2P7/container-mount//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (20, 20, 'change', 'fs-directory', '01MB6BVGS86WA60HY1HDWRCXG8', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318055, 1798731318055, '{"before":null,"after":{"id":"01MB6BVGS86WA60HY1HDWRCXG8","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P9/fs-directory//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P9","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (21, 21, 'change', 'container-runtime', '01MB6BVGR64XS04XEFASMZYWAP', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318061, 1798731318061, '{"before":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.025Z"},"after":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.061Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (22, 24, 'change', 'fs-directory', '01MB6BVGSWHC9MNVBJ9M7CJEH0', NULL, 'here', 1798731318076, 1798731318076, '{"before":null,"after":{"id":"01MB6BVGSWHC9MNVBJ9M7CJEH0","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB6BVGSWHC9MNVBJ9M7CJEH1","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T15:35:18.076Z","updatedAt":"2026-12-31T15:35:18.076Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (23, 24, 'change', 'directory', '01MB6BVGSWHC9MNVBJ9M7CJEH1', NULL, NULL, 1798731318076, 1798731318076, '{"before":null,"after":{"id":"01MB6BVGSWHC9MNVBJ9M7CJEH1","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.076Z","updatedAt":"2026-12-31T15:35:18.076Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (24, 24, 'change', 'fs-directory', '01MB6BVGS86WA60HY1HDWRCXG8', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318076, 1798731318076, '{"before":{"id":"01MB6BVGS86WA60HY1HDWRCXG8","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P9/fs-directory//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P9","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"},"after":{"id":"01MB6BVGS86WA60HY1HDWRCXG8","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P9/fs-directory//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P9","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGSWHC9MNVBJ9M7CJEH1","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.076Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (25, 25, 'change', 'tool', '01MB6BVGT6RVA1QFT9D7JVWVPZ', NULL, NULL, 1798731318085, 1798731318085, '{"before":null,"after":{"id":"01MB6BVGT6RVA1QFT9D7JVWVPZ","type":"tool","key":"01MB6BVGT54F108R2FZYH76AC9","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.085Z","updatedAt":"2026-12-31T15:35:18.085Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (26, 26, 'change', 'container-volume', '01MB6BVGRT4ZBJMF6AJTMWTE8R', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318097, 1798731318097, '{"before":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"},"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.097Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (27, 28, 'change', 'fs-directory', '01MB6BVGRT4ZBJMF6AJTMWTE8T', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318108, 1798731318108, '{"before":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8T","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8R/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8R","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8R","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"},"after":null}', NULL, -1);
INSERT INTO public.portolan_log VALUES (28, 28, 'change', 'container-volume', '01MB6BVGRT4ZBJMF6AJTMWTE8R', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318108, 1798731318108, '{"before":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.097Z"},"after":{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.108Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (29, 29, 'control', 'restart', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318123, 1798731318123, '{"at":"2026-12-31T15:35:18.123Z","action":"restart","role":"admin","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","containerName":"web"}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (30, 30, 'change', 'container-instance', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318129, 1798731318129, '{"before":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1003,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:17.637Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"},"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.129Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (31, 31, 'event', 'exited', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318139, 1798731318127, '{"at":"2026-12-31T15:35:18.127Z","action":"exited","containerName":"web","exitCode":137,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (33, 33, 'change', 'container-instance', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318153, 1798731318153, '{"before":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.129Z"},"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.153Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (34, 34, 'change', 'container-instance', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318164, 1798731318164, '{"before":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.153Z"},"after":{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.164Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (35, 35, 'event', 'renamed', '01MB6BVGS7MKBYT0AHK9VMZ2P1', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318164, 1798731318159, '{"at":"2026-12-31T15:35:18.159Z","action":"renamed","containerName":"front","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","previousName":"web","inferred":false}', 'front', NULL);
INSERT INTO public.portolan_log VALUES (36, 36, 'change', 'container-runtime', '01MB6BVGR64XS04XEFASMZYWAP', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318663, 1798731318663, '{"before":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.061Z"},"after":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.663Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (37, 37, 'change', 'container-runtime', '01MB6BVGR64XS04XEFASMZYWAP', '01MB6BVGR64XS04XEFASMZYWAP', 'here', 1798731318725, 1798731318725, '{"before":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.663Z"},"after":{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.725Z"}}', NULL, 0);

INSERT INTO public.portolan_migration VALUES ('0001_initial.sql');
INSERT INTO public.portolan_migration VALUES ('0002_event_search.sql');
INSERT INTO public.portolan_migration VALUES ('0003_history.sql');
INSERT INTO public.portolan_migration VALUES ('withhold_credentials');

INSERT INTO public.portolan_record VALUES ('01MB6BVGXNJAPM3718EEA3R9KW', 'operation', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB6BVGXNJAPM3718EEA3R9KV","sandboxId":null,"undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"paused":[],"journal":null,"id":"01MB6BVGXNJAPM3718EEA3R9KW"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVGXNJAPM3718EEA3R9KV', 'snapshot', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"snapshot","id":"01MB6BVGXNJAPM3718EEA3R9KV","label":null,"createdAt":"2026-12-31T15:35:18.212Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":4,"domains":[{"boundaryId":"01MB6BVGSWHC9MNVBJ9M7CJEH0","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH3V83B74CMQAQZ1CESA', 'operation', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":4,"error":null,"snapshotId":"01MB6BVGXNJAPM3718EEA3R9KV","sandboxId":null,"undoId":"01MB6BVH46G7ZWNWK299XY0JQX","warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"paused":[],"journal":null,"id":"01MB6BVH3V83B74CMQAQZ1CESA"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH46G7ZWNWK299XY0JQX', 'snapshot', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"snapshot","id":"01MB6BVH46G7ZWNWK299XY0JQX","label":"Before restoring 01MB6BVGXNJAPM3718EEA3R9KV","createdAt":"2026-12-31T15:35:18.422Z","status":"ready","isUndo":true,"sandboxId":null,"sizeBytes":6,"domains":[{"boundaryId":"01MB6BVGSWHC9MNVBJ9M7CJEH0","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[],"exclude":[],"expiresAt":"2027-01-30T15:35:18.406Z"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH5ZZKVDY5N8P0XKN8K6', 'operation', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPK","sandboxId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPJ","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"paused":[],"journal":null,"id":"01MB6BVH5ZZKVDY5N8P0XKN8K6"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH5YZ0CZ9B9Z6D8WFQPK', 'snapshot', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"snapshot","id":"01MB6BVH5YZ0CZ9B9Z6D8WFQPK","label":null,"createdAt":"2026-12-31T15:35:18.470Z","status":"ready","isUndo":false,"sandboxId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPJ","sizeBytes":4,"domains":[{"boundaryId":"01MB6BVGSWHC9MNVBJ9M7CJEH0","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH5YZ0CZ9B9Z6D8WFQPJ', 'sandbox', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"sandbox","id":"01MB6BVH5YZ0CZ9B9Z6D8WFQPJ","label":null,"createdAt":"2026-12-31T15:35:18.470Z","state":"open","baseId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPK"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH70MVQYT444H2M96KW6', 'operation', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB6BVH70MVQYT444H2M96KW5","sandboxId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPJ","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"paused":[],"journal":null,"id":"01MB6BVH70MVQYT444H2M96KW6"}');
INSERT INTO public.portolan_record VALUES ('01MB6BVH70MVQYT444H2M96KW5', 'snapshot', '01MB6BVGPAEQYS87WRG7693ZHZ', '{"kind":"snapshot","id":"01MB6BVH70MVQYT444H2M96KW5","label":null,"createdAt":"2026-12-31T15:35:18.502Z","status":"ready","isUndo":false,"sandboxId":"01MB6BVH5YZ0CZ9B9Z6D8WFQPJ","sizeBytes":4,"domains":[{"boundaryId":"01MB6BVGSWHC9MNVBJ9M7CJEH0","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6BVGS7MKBYT0AHK9VMZ2P7"}],"exclude":[],"hasMemory":false}');

INSERT INTO public.portolan_resource VALUES ('01MB6BVGRT4ZBJMF6AJTMWTE8S', 'container-volume', '{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8S","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.042Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS09THT4DM5431FE4CZ', 'container-image', '{"id":"01MB6BVGS09THT4DM5431FE4CZ","type":"container-image","key":"01MB6BVGR64XS04XEFASMZYWAP/container-image/sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T15:35:17.637Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS09THT4DM5431FE4D0', 'container-network', '{"id":"01MB6BVGS09THT4DM5431FE4D0","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/bridge","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS09THT4DM5431FE4D1', 'container-network', '{"id":"01MB6BVGS09THT4DM5431FE4D1","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/host","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS09THT4DM5431FE4D2', 'container-network', '{"id":"01MB6BVGS09THT4DM5431FE4D2","type":"container-network","key":"01MB6BVGR64XS04XEFASMZYWAP/container-network/none","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.048Z","updatedAt":"2026-12-31T15:35:18.048Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGRT4ZBJMF6AJTMWTE8V', 'fs-directory', '{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8V","type":"fs-directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGRT4ZBJMF6AJTMWTE8R', 'container-volume', '{"id":"01MB6BVGRT4ZBJMF6AJTMWTE8R","type":"container-volume","key":"01MB6BVGR64XS04XEFASMZYWAP/container-volume/gone","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T15:35:18.042Z","updatedAt":"2026-12-31T15:35:18.108Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGR64XS04XEFASMZYWAP', 'container-runtime', '{"id":"01MB6BVGR64XS04XEFASMZYWAP","type":"container-runtime","key":"01MB6BVGR93756HPH03Y5FJBJZ","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6BVGPAEQYS87WRG7693ZHZ","host":"here"},"fingerprint":"95222c5eb50ca840fa50eaa767201ddcda37d6fae1d1ce55ad26fdd04de0434b vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.025Z","updatedAt":"2026-12-31T15:35:18.725Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P2', 'container-exec-env', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P2","type":"container-exec-env","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-exec-env/","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P3', 'container-mount', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P3","type":"container-mount","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-mount//uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGRT4ZBJMF6AJTMWTE8S","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P4', 'container-port', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P4","type":"container-port","key":"01MB6BVGS7MKBYT0AHK9VMZ2P1/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P5', 'fs-directory', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P5","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P3/fs-directory//uploads","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB6BVGRT4ZBJMF6AJTMWTE8S","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P3","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P6', 'directory', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P6","type":"directory","key":"01MB6BVGRT4ZBJMF6AJTMWTE8S/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P7', 'container-instance', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P7","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/310e267338e781dee22fb2ab2e4a0c76ad312c7b6559b617012407722a88a336","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"310e267338e781dee22fb2ab2e4a0c76ad312c7b6559b617012407722a88a336","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":null,"hostname":"310e267338e7","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P8', 'container-exec-env', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P8","type":"container-exec-env","key":"01MB6BVGS7MKBYT0AHK9VMZ2P7/container-exec-env/","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P9', 'container-mount', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P9","type":"container-mount","key":"01MB6BVGS7MKBYT0AHK9VMZ2P7/container-mount//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.055Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGSWHC9MNVBJ9M7CJEH0', 'fs-directory', '{"id":"01MB6BVGSWHC9MNVBJ9M7CJEH0","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB6BVGSWHC9MNVBJ9M7CJEH1","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T15:35:18.076Z","updatedAt":"2026-12-31T15:35:18.076Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGSWHC9MNVBJ9M7CJEH1', 'directory', '{"id":"01MB6BVGSWHC9MNVBJ9M7CJEH1","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.076Z","updatedAt":"2026-12-31T15:35:18.076Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS86WA60HY1HDWRCXG8', 'fs-directory', '{"id":"01MB6BVGS86WA60HY1HDWRCXG8","type":"fs-directory","key":"01MB6BVGS7MKBYT0AHK9VMZ2P9/fs-directory//app","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6BVGS7MKBYT0AHK9VMZ2P9","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6BVGSWHC9MNVBJ9M7CJEH1","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.076Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGT6RVA1QFT9D7JVWVPZ', 'tool', '{"id":"01MB6BVGT6RVA1QFT9D7JVWVPZ","type":"tool","key":"01MB6BVGT54F108R2FZYH76AC9","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.085Z","updatedAt":"2026-12-31T15:35:18.085Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6BVGS7MKBYT0AHK9VMZ2P1', 'container-instance', '{"id":"01MB6BVGS7MKBYT0AHK9VMZ2P1","type":"container-instance","key":"01MB6BVGR64XS04XEFASMZYWAP/container-instance/8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","runtimeId":"01MB6BVGR64XS04XEFASMZYWAP","facts":{"containerId":"8849e9560614e7980cc17f91c9c2278140ee9fb3af221323a49e7cef7539315c","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:04257feeb3dc897f3ec29c4949b98a55a20e0111f4627cbea8fe79fffa3e5416","pid":1005,"hostname":"8849e9560614","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T15:35:17.637Z","startedAt":"2026-12-31T15:35:18.127Z","finishedAt":"2026-12-31T15:35:18.127Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6BVGS09THT4DM5431FE4D0","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6BVGR64XS04XEFASMZYWAP","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6BVGS09THT4DM5431FE4CZ","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6BVGS09THT4DM5431FE4D0","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T15:35:18.055Z","updatedAt":"2026-12-31T15:35:18.164Z"}');

INSERT INTO public.portolan_watch_span VALUES ('01MB6BVGSDW700JKJ6CTD038SH', '01MB6BVGR64XS04XEFASMZYWAP', 1798731318061, 1798731318521, false);
INSERT INTO public.portolan_watch_span VALUES ('01MB6BVHE5DZGTV4CG612P19Q9', '01MB6BVGR64XS04XEFASMZYWAP', 1798731318725, 1798731318756, false);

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

ALTER TABLE ONLY public.portolan_watch_span
    ADD CONSTRAINT portolan_watch_span_pkey PRIMARY KEY (id);

CREATE INDEX jobs_main_index ON portolan_jobs._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id, job_queue_id) WHERE (is_available = true);

CREATE INDEX jobs_no_queue_index ON portolan_jobs._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id) WHERE ((is_available = true) AND (job_queue_id IS NULL));

CREATE INDEX portolan_log_kind_happened_at_sequence_idx ON public.portolan_log USING btree (kind, happened_at, sequence);

CREATE INDEX portolan_log_kind_sequence_resource_id_count_change_idx ON public.portolan_log USING btree (kind, sequence, resource_id, count_change);

CREATE INDEX portolan_log_logged_at_sequence_idx ON public.portolan_log USING btree (logged_at, sequence);

CREATE INDEX portolan_log_resource_id_sequence_idx ON public.portolan_log USING btree (resource_id, sequence);

CREATE INDEX portolan_watch_span_runtime_id_since_idx ON public.portolan_watch_span USING btree (runtime_id, since);

ALTER TABLE portolan_jobs._private_job_queues ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_jobs ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_known_crontabs ENABLE ROW LEVEL SECURITY;

ALTER TABLE portolan_jobs._private_tasks ENABLE ROW LEVEL SECURITY;

