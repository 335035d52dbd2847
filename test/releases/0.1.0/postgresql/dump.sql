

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

INSERT INTO portolan_jobs._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, '01MATDJ1RNA7CJQ0B5ATM3VV4A');

INSERT INTO portolan_jobs.migrations VALUES (1, '2026-12-27 00:14:10.267628+00', true);
INSERT INTO portolan_jobs.migrations VALUES (2, '2026-12-27 00:14:10.356903+00', false);
INSERT INTO portolan_jobs.migrations VALUES (3, '2026-12-27 00:14:10.445845+00', true);
INSERT INTO portolan_jobs.migrations VALUES (4, '2026-12-27 00:14:10.483171+00', false);
INSERT INTO portolan_jobs.migrations VALUES (5, '2026-12-27 00:14:10.580659+00', false);
INSERT INTO portolan_jobs.migrations VALUES (6, '2026-12-27 00:14:10.632588+00', false);
INSERT INTO portolan_jobs.migrations VALUES (7, '2026-12-27 00:14:10.708298+00', false);
INSERT INTO portolan_jobs.migrations VALUES (8, '2026-12-27 00:14:10.734197+00', false);
INSERT INTO portolan_jobs.migrations VALUES (9, '2026-12-27 00:14:10.789877+00', false);
INSERT INTO portolan_jobs.migrations VALUES (10, '2026-12-27 00:14:10.836977+00', false);
INSERT INTO portolan_jobs.migrations VALUES (11, '2026-12-27 00:14:10.856555+00', true);
INSERT INTO portolan_jobs.migrations VALUES (12, '2026-12-27 00:14:10.986957+00', false);
INSERT INTO portolan_jobs.migrations VALUES (13, '2026-12-27 00:14:11.014896+00', true);
INSERT INTO portolan_jobs.migrations VALUES (14, '2026-12-27 00:14:11.068895+00', true);
INSERT INTO portolan_jobs.migrations VALUES (15, '2026-12-27 00:14:11.118359+00', false);
INSERT INTO portolan_jobs.migrations VALUES (16, '2026-12-27 00:14:11.143597+00', true);
INSERT INTO portolan_jobs.migrations VALUES (17, '2026-12-27 00:14:11.222384+00', false);
INSERT INTO portolan_jobs.migrations VALUES (18, '2026-12-27 00:14:11.265943+00', false);
INSERT INTO portolan_jobs.migrations VALUES (19, '2026-12-27 00:14:11.293805+00', true);

INSERT INTO public.portolan_head VALUES (1, '01MATDHXRPR1KWRP2ZTQ28QE9J', 33, 1798330462864, 0);

INSERT INTO public.portolan_lease VALUES ('runtime 01MATDJ3GMA0C29E8N15SVYG78', '01MATDJ1RNA7CJQ0B5ATM3VV4A', 'here:39841', 'here', 6, 1798330463660);
INSERT INTO public.portolan_lease VALUES ('server 01MATDJ1RNA7CJQ0B5ATM3VV4A', '01MATDJ1RNA7CJQ0B5ATM3VV4A', 'here:39841', 'here', 4, 1798330463708);
INSERT INTO public.portolan_lease VALUES ('host here', '01MATDJ1RNA7CJQ0B5ATM3VV4A', 'here:39841', 'here', 4, 1798330463723);

INSERT INTO public.portolan_log VALUES (1, 1, 'change', 'container-runtime', '01MATDJ3GMA0C29E8N15SVYG78', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453663, 1798330453663, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:13.663Z"}}');
INSERT INTO public.portolan_log VALUES (2, 5, 'change', 'container-volume', '01MATDJ40NR2AFZW9KVS5EYFX2', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (3, 5, 'change', 'container-volume', '01MATDJ40NR2AFZW9KVS5EYFX3', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX3","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (4, 5, 'change', 'fs-directory', '01MATDJ40P168SRYMR1QS9N96D', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96D","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX2/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX2","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX2","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (5, 5, 'change', 'fs-directory', '01MATDJ40P168SRYMR1QS9N96E', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96E","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (6, 6, 'change', 'container-image', '01MATDJ40P168SRYMR1QS9N96F', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96F","createdAt":"2026-12-27T00:14:13.999Z","type":"container-image","key":"01MATDJ3GMA0C29E8N15SVYG78/container-image/sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-27T00:14:05.630Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (7, 9, 'change', 'container-network', '01MATDJ40P168SRYMR1QS9N96G', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96G","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/bridge","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (8, 9, 'change', 'container-network', '01MATDJ40P168SRYMR1QS9N96H', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96H","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/host","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (9, 9, 'change', 'container-network', '01MATDJ40P168SRYMR1QS9N96J', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330453999, 1798330453999, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96J","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/none","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}}');
INSERT INTO public.portolan_log VALUES (10, 16, 'change', 'container-instance', '01MATDJ4C9HHSS1QB6Y6RAZTNA', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (11, 16, 'change', 'container-exec-env', '01MATDJ4CAVWMV5SPRC2SDYH43', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH43","createdAt":"2026-12-27T00:14:14.376Z","type":"container-exec-env","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-exec-env/","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (12, 16, 'change', 'container-mount', '01MATDJ4CAVWMV5SPRC2SDYH44', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH44","createdAt":"2026-12-27T00:14:14.376Z","type":"container-mount","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-mount//uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (13, 16, 'change', 'container-port', '01MATDJ4CAVWMV5SPRC2SDYH45', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH45","createdAt":"2026-12-27T00:14:14.376Z","type":"container-port","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (14, 16, 'change', 'fs-directory', '01MATDJ4CBQ0VY5T0G30PKBDRS', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CBQ0VY5T0G30PKBDRS","createdAt":"2026-12-27T00:14:14.376Z","type":"fs-directory","key":"01MATDJ4CAVWMV5SPRC2SDYH44/fs-directory//uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4CAVWMV5SPRC2SDYH44","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ4CBQ0VY5T0G30PKBDRT","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (15, 16, 'change', 'directory', '01MATDJ4CBQ0VY5T0G30PKBDRT', NULL, NULL, 1798330454376, 1798330454376, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CBQ0VY5T0G30PKBDRT","createdAt":"2026-12-27T00:14:14.376Z","type":"directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (16, 16, 'change', 'fs-directory', '01MATDJ40P168SRYMR1QS9N96E', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454376, 1798330454376, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96E","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96E","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ4CBQ0VY5T0G30PKBDRT","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}}');
INSERT INTO public.portolan_log VALUES (17, 20, 'change', 'container-instance', '01MATDJ4P75TGQTBEJ85VZRP75', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454727, 1798330454727, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP75","createdAt":"2026-12-27T00:14:14.727Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/2e634d42f1668133d3abce8490da94b70e38b86d2a451a7d401b06e5112214f2","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"2e634d42f1668133d3abce8490da94b70e38b86d2a451a7d401b06e5112214f2","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":null,"hostname":"2e634d42f166","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":null,"finishedAt":null,"labels":{},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}}');
INSERT INTO public.portolan_log VALUES (18, 20, 'change', 'container-exec-env', '01MATDJ4P75TGQTBEJ85VZRP76', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454727, 1798330454727, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP76","createdAt":"2026-12-27T00:14:14.727Z","type":"container-exec-env","key":"01MATDJ4P75TGQTBEJ85VZRP75/container-exec-env/","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP75","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}}');
INSERT INTO public.portolan_log VALUES (19, 20, 'change', 'container-mount', '01MATDJ4P75TGQTBEJ85VZRP77', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454727, 1798330454727, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP77","createdAt":"2026-12-27T00:14:14.727Z","type":"container-mount","key":"01MATDJ4P75TGQTBEJ85VZRP75/container-mount//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP75","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}}');
INSERT INTO public.portolan_log VALUES (20, 20, 'change', 'fs-directory', '01MATDJ4P8D7K4ENJE7YV6CK5T', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330454727, 1798330454727, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P8D7K4ENJE7YV6CK5T","createdAt":"2026-12-27T00:14:14.727Z","type":"fs-directory","key":"01MATDJ4P75TGQTBEJ85VZRP77/fs-directory//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP77","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}}');
INSERT INTO public.portolan_log VALUES (21, 21, 'change', 'container-runtime', '01MATDJ3GMA0C29E8N15SVYG78', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330455140, 1798330455140, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:13.663Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.140Z"}}');
INSERT INTO public.portolan_log VALUES (22, 24, 'change', 'fs-directory', '01MATDJ5CZ7MAGGNE5NZCC1HP5', NULL, 'here', 1798330455455, 1798330455455, '{"before":null,"after":{"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","id":"01MATDJ5CZ7MAGGNE5NZCC1HP5","createdAt":"2026-12-27T00:14:15.455Z","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MATDJ5D1AW6QCSA38Y2NPWSC","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}}');
INSERT INTO public.portolan_log VALUES (23, 24, 'change', 'directory', '01MATDJ5D1AW6QCSA38Y2NPWSC', NULL, NULL, 1798330455455, 1798330455455, '{"before":null,"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ5D1AW6QCSA38Y2NPWSC","createdAt":"2026-12-27T00:14:15.455Z","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}}');
INSERT INTO public.portolan_log VALUES (30, 30, 'change', 'container-instance', '01MATDJ4C9HHSS1QB6Y6RAZTNA', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330456386, 1798330456386, '{"before":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:16.190Z"},"after":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:16.386Z"}}');
INSERT INTO public.portolan_log VALUES (24, 24, 'change', 'fs-directory', '01MATDJ4P8D7K4ENJE7YV6CK5T', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330455455, 1798330455455, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P8D7K4ENJE7YV6CK5T","createdAt":"2026-12-27T00:14:14.727Z","type":"fs-directory","key":"01MATDJ4P75TGQTBEJ85VZRP77/fs-directory//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP77","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P8D7K4ENJE7YV6CK5T","createdAt":"2026-12-27T00:14:14.727Z","type":"fs-directory","key":"01MATDJ4P75TGQTBEJ85VZRP77/fs-directory//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP77","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ5D1AW6QCSA38Y2NPWSC","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}}');
INSERT INTO public.portolan_log VALUES (25, 25, 'change', 'tool', '01MATDJ5GBP5B62VGDD40CKEH6', NULL, NULL, 1798330455563, 1798330455563, '{"before":null,"after":{"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ5GBP5B62VGDD40CKEH6","createdAt":"2026-12-27T00:14:15.563Z","type":"tool","key":"01MATDJ5GBP5B62VGDD40CKEH5","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.563Z"}}');
INSERT INTO public.portolan_log VALUES (26, 26, 'change', 'container-volume', '01MATDJ40NR2AFZW9KVS5EYFX2', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330455655, 1798330455655, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"},"after":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:15.655Z"}}');
INSERT INTO public.portolan_log VALUES (27, 28, 'change', 'fs-directory', '01MATDJ40P168SRYMR1QS9N96D', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330455850, 1798330455850, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96D","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX2/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX2","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX2","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"},"after":null}');
INSERT INTO public.portolan_log VALUES (28, 28, 'change', 'container-volume', '01MATDJ40NR2AFZW9KVS5EYFX2', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330455850, 1798330455850, '{"before":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:15.655Z"},"after":{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":true,"updatedAt":"2026-12-27T00:14:15.850Z"}}');
INSERT INTO public.portolan_log VALUES (29, 29, 'change', 'container-instance', '01MATDJ4C9HHSS1QB6Y6RAZTNA', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330456190, 1798330456190, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"},"after":{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:16.190Z"}}');
INSERT INTO public.portolan_log VALUES (31, 31, 'event', 'renamed', '01MATDJ4C9HHSS1QB6Y6RAZTNA', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330456386, 1798330456302, '{"at":"2026-12-27T00:14:16.302Z","action":"renamed","containerName":"front","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","resourceId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","inferred":false}');
INSERT INTO public.portolan_log VALUES (32, 32, 'change', 'container-runtime', '01MATDJ3GMA0C29E8N15SVYG78', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330461934, 1798330461934, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.140Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:21.934Z"}}');
INSERT INTO public.portolan_log VALUES (33, 33, 'change', 'container-runtime', '01MATDJ3GMA0C29E8N15SVYG78', '01MATDJ3GMA0C29E8N15SVYG78', 'here', 1798330462864, 1798330462864, '{"before":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:21.934Z"},"after":{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:22.864Z"}}');

INSERT INTO public.portolan_migration VALUES ('0001_initial.sql');

INSERT INTO public.portolan_record VALUES ('01MATDJ75AAP8KEH34DMTZ8PXN', 'operation', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATDJ74HMS3M0Y0P7D8F2WZZ","sandboxId":null,"undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}],"paused":[],"journal":null,"id":"01MATDJ75AAP8KEH34DMTZ8PXN"}');
INSERT INTO public.portolan_record VALUES ('01MATDJ74HMS3M0Y0P7D8F2WZZ', 'snapshot', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"snapshot","id":"01MATDJ74HMS3M0Y0P7D8F2WZZ","label":null,"createdAt":"2026-12-27T00:14:17.233Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":4,"domains":[{"boundaryId":"01MATDJ5CZ7MAGGNE5NZCC1HP5","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}]}');
INSERT INTO public.portolan_record VALUES ('01MATDJ7HA7RJ3N0NWY1H23CW6', 'operation', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":4,"error":null,"snapshotId":"01MATDJ74HMS3M0Y0P7D8F2WZZ","sandboxId":null,"undoId":"01MATDJ7RQA48XCJSQYH7X41J5","warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}],"paused":[],"journal":null,"id":"01MATDJ7HA7RJ3N0NWY1H23CW6"}');
INSERT INTO public.portolan_record VALUES ('01MATDJ7RQA48XCJSQYH7X41J5', 'snapshot', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"snapshot","id":"01MATDJ7RQA48XCJSQYH7X41J5","label":"Before restoring 01MATDJ74HMS3M0Y0P7D8F2WZZ","createdAt":"2026-12-27T00:14:17.879Z","status":"ready","isUndo":true,"sandboxId":null,"sizeBytes":6,"domains":[{"boundaryId":"01MATDJ5CZ7MAGGNE5NZCC1HP5","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[]}');
INSERT INTO public.portolan_record VALUES ('01MATDJ92KAQF2D2F1HCMEMWHD', 'operation', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATDJ92JQPA07N3XSTHHEPQ3","sandboxId":"01MATDJ8M8DPQC2X5EVZWJ4D7C","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}],"paused":[],"journal":null,"id":"01MATDJ92KAQF2D2F1HCMEMWHD"}');
INSERT INTO public.portolan_record VALUES ('01MATDJ8M8DPQC2X5EVZWJ4D7E', 'operation', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MATDJ8M8DPQC2X5EVZWJ4D7D","sandboxId":"01MATDJ8M8DPQC2X5EVZWJ4D7C","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}],"paused":[],"journal":null,"id":"01MATDJ8M8DPQC2X5EVZWJ4D7E"}');
INSERT INTO public.portolan_record VALUES ('01MATDJ8M8DPQC2X5EVZWJ4D7D', 'snapshot', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"snapshot","id":"01MATDJ8M8DPQC2X5EVZWJ4D7D","label":null,"createdAt":"2026-12-27T00:14:18.760Z","status":"ready","isUndo":false,"sandboxId":"01MATDJ8M8DPQC2X5EVZWJ4D7C","sizeBytes":4,"domains":[{"boundaryId":"01MATDJ5CZ7MAGGNE5NZCC1HP5","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}]}');
INSERT INTO public.portolan_record VALUES ('01MATDJ8M8DPQC2X5EVZWJ4D7C', 'sandbox', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"sandbox","id":"01MATDJ8M8DPQC2X5EVZWJ4D7C","label":null,"createdAt":"2026-12-27T00:14:18.760Z","state":"open","baseId":"01MATDJ8M8DPQC2X5EVZWJ4D7D"}');
INSERT INTO public.portolan_record VALUES ('01MATDJ92JQPA07N3XSTHHEPQ3', 'snapshot', '01MATDJ1RNA7CJQ0B5ATM3VV4A', '{"kind":"snapshot","id":"01MATDJ92JQPA07N3XSTHHEPQ3","label":null,"createdAt":"2026-12-27T00:14:19.218Z","status":"ready","isUndo":false,"sandboxId":"01MATDJ8M8DPQC2X5EVZWJ4D7C","sizeBytes":4,"domains":[{"boundaryId":"01MATDJ5CZ7MAGGNE5NZCC1HP5","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MATDJ4P75TGQTBEJ85VZRP75"}]}');

INSERT INTO public.portolan_resource VALUES ('01MATDJ40NR2AFZW9KVS5EYFX3', 'container-volume', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX3","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40P168SRYMR1QS9N96F', 'container-image', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96F","createdAt":"2026-12-27T00:14:13.999Z","type":"container-image","key":"01MATDJ3GMA0C29E8N15SVYG78/container-image/sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-27T00:14:05.630Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40P168SRYMR1QS9N96G', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96G","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/bridge","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40P168SRYMR1QS9N96H', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96H","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/host","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40P168SRYMR1QS9N96J', 'container-network', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96J","createdAt":"2026-12-27T00:14:13.999Z","type":"container-network","key":"01MATDJ3GMA0C29E8N15SVYG78/container-network/none","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:13.999Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40P168SRYMR1QS9N96E', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40P168SRYMR1QS9N96E","createdAt":"2026-12-27T00:14:13.999Z","type":"fs-directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ4CBQ0VY5T0G30PKBDRT","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ40NR2AFZW9KVS5EYFX2', 'container-volume', '{"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ40NR2AFZW9KVS5EYFX2","createdAt":"2026-12-27T00:14:13.999Z","type":"container-volume","key":"01MATDJ3GMA0C29E8N15SVYG78/container-volume/gone","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null}],"missing":true,"updatedAt":"2026-12-27T00:14:15.850Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ3GMA0C29E8N15SVYG78', 'container-runtime', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ3GMA0C29E8N15SVYG78","createdAt":"2026-12-27T00:14:13.663Z","type":"container-runtime","key":"01MATDJ3MZ3EEHHBNYV7M8QFG2","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MATDJ1RNA7CJQ0B5ATM3VV4A","host":"here"},"fingerprint":"4ddbf2fc5fdfdfba09a5284781d2c7ea4d7d8615a3d8695dde18a13787dc491e simulated /var/lib/simulated","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:22.864Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4CAVWMV5SPRC2SDYH43', 'container-exec-env', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH43","createdAt":"2026-12-27T00:14:14.376Z","type":"container-exec-env","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-exec-env/","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4CAVWMV5SPRC2SDYH44', 'container-mount', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH44","createdAt":"2026-12-27T00:14:14.376Z","type":"container-mount","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-mount//uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40NR2AFZW9KVS5EYFX3","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4CAVWMV5SPRC2SDYH45', 'container-port', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CAVWMV5SPRC2SDYH45","createdAt":"2026-12-27T00:14:14.376Z","type":"container-port","key":"01MATDJ4C9HHSS1QB6Y6RAZTNA/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MATDJ4C9HHSS1QB6Y6RAZTNA","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4CBQ0VY5T0G30PKBDRS', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CBQ0VY5T0G30PKBDRS","createdAt":"2026-12-27T00:14:14.376Z","type":"fs-directory","key":"01MATDJ4CAVWMV5SPRC2SDYH44/fs-directory//uploads","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MATDJ40NR2AFZW9KVS5EYFX3","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4CAVWMV5SPRC2SDYH44","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ4CBQ0VY5T0G30PKBDRT","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4CBQ0VY5T0G30PKBDRT', 'directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4CBQ0VY5T0G30PKBDRT","createdAt":"2026-12-27T00:14:14.376Z","type":"directory","key":"01MATDJ40NR2AFZW9KVS5EYFX3/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:14.376Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4P75TGQTBEJ85VZRP75', 'container-instance', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP75","createdAt":"2026-12-27T00:14:14.727Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/2e634d42f1668133d3abce8490da94b70e38b86d2a451a7d401b06e5112214f2","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"2e634d42f1668133d3abce8490da94b70e38b86d2a451a7d401b06e5112214f2","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":null,"hostname":"2e634d42f166","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":null,"finishedAt":null,"labels":{},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4P75TGQTBEJ85VZRP76', 'container-exec-env', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP76","createdAt":"2026-12-27T00:14:14.727Z","type":"container-exec-env","key":"01MATDJ4P75TGQTBEJ85VZRP75/container-exec-env/","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP75","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4P75TGQTBEJ85VZRP77', 'container-mount', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P75TGQTBEJ85VZRP77","createdAt":"2026-12-27T00:14:14.727Z","type":"container-mount","key":"01MATDJ4P75TGQTBEJ85VZRP75/container-mount//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP75","inbound":true,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:14.727Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ5CZ7MAGGNE5NZCC1HP5', 'fs-directory', '{"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","id":"01MATDJ5CZ7MAGGNE5NZCC1HP5","createdAt":"2026-12-27T00:14:15.455Z","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MATDJ5D1AW6QCSA38Y2NPWSC","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ5D1AW6QCSA38Y2NPWSC', 'directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ5D1AW6QCSA38Y2NPWSC","createdAt":"2026-12-27T00:14:15.455Z","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4P8D7K4ENJE7YV6CK5T', 'fs-directory', '{"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ4P8D7K4ENJE7YV6CK5T","createdAt":"2026-12-27T00:14:14.727Z","type":"fs-directory","key":"01MATDJ4P75TGQTBEJ85VZRP77/fs-directory//app","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MATDJ4P75TGQTBEJ85VZRP77","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MATDJ5D1AW6QCSA38Y2NPWSC","inbound":true,"coherence":"transparent"}],"missing":false,"updatedAt":"2026-12-27T00:14:15.455Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ5GBP5B62VGDD40CKEH6', 'tool', '{"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"id":"01MATDJ5GBP5B62VGDD40CKEH6","createdAt":"2026-12-27T00:14:15.563Z","type":"tool","key":"01MATDJ5GBP5B62VGDD40CKEH5","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"missing":false,"updatedAt":"2026-12-27T00:14:15.563Z"}');
INSERT INTO public.portolan_resource VALUES ('01MATDJ4C9HHSS1QB6Y6RAZTNA', 'container-instance', '{"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"id":"01MATDJ4C9HHSS1QB6Y6RAZTNA","createdAt":"2026-12-27T00:14:14.376Z","type":"container-instance","key":"01MATDJ3GMA0C29E8N15SVYG78/container-instance/944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","runtimeId":"01MATDJ3GMA0C29E8N15SVYG78","facts":{"containerId":"944e4cf6871c083966985de1f12bd1bdbb61c78b0d98d4a94ea199d449e06e51","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:1f9a80c85614846cc9dc783cec9aaf7c6b1415ffec5fc4eec01c295bc6cbd6a0","pid":1003,"hostname":"944e4cf6871c","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-27T00:14:05.631Z","startedAt":"2026-12-27T00:14:05.631Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"networkAttachments":[{"networkName":"bridge","networkId":"01MATDJ40P168SRYMR1QS9N96G","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MATDJ3GMA0C29E8N15SVYG78","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MATDJ40P168SRYMR1QS9N96F","inbound":true,"coherence":null},{"kind":"references","peerId":"01MATDJ40P168SRYMR1QS9N96G","inbound":false,"coherence":null}],"missing":false,"updatedAt":"2026-12-27T00:14:16.386Z"}');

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

