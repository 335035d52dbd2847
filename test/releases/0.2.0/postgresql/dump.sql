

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

INSERT INTO portolan_jobs._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, '01MB63G5DSD552YE4ARD5MEJEW');

INSERT INTO portolan_jobs.migrations VALUES (1, '2026-12-31 13:09:17.303951+00', true);
INSERT INTO portolan_jobs.migrations VALUES (2, '2026-12-31 13:09:17.311183+00', false);
INSERT INTO portolan_jobs.migrations VALUES (3, '2026-12-31 13:09:17.314008+00', true);
INSERT INTO portolan_jobs.migrations VALUES (4, '2026-12-31 13:09:17.315845+00', false);
INSERT INTO portolan_jobs.migrations VALUES (5, '2026-12-31 13:09:17.317289+00', false);
INSERT INTO portolan_jobs.migrations VALUES (6, '2026-12-31 13:09:17.318917+00', false);
INSERT INTO portolan_jobs.migrations VALUES (7, '2026-12-31 13:09:17.320377+00', false);
INSERT INTO portolan_jobs.migrations VALUES (8, '2026-12-31 13:09:17.321976+00', false);
INSERT INTO portolan_jobs.migrations VALUES (9, '2026-12-31 13:09:17.323681+00', false);
INSERT INTO portolan_jobs.migrations VALUES (10, '2026-12-31 13:09:17.324661+00', false);
INSERT INTO portolan_jobs.migrations VALUES (11, '2026-12-31 13:09:17.325523+00', true);
INSERT INTO portolan_jobs.migrations VALUES (12, '2026-12-31 13:09:17.341189+00', false);
INSERT INTO portolan_jobs.migrations VALUES (13, '2026-12-31 13:09:17.342617+00', true);
INSERT INTO portolan_jobs.migrations VALUES (14, '2026-12-31 13:09:17.344466+00', true);
INSERT INTO portolan_jobs.migrations VALUES (15, '2026-12-31 13:09:17.345742+00', false);
INSERT INTO portolan_jobs.migrations VALUES (16, '2026-12-31 13:09:17.346976+00', true);
INSERT INTO portolan_jobs.migrations VALUES (17, '2026-12-31 13:09:17.349451+00', false);
INSERT INTO portolan_jobs.migrations VALUES (18, '2026-12-31 13:09:17.351838+00', false);
INSERT INTO portolan_jobs.migrations VALUES (19, '2026-12-31 13:09:17.35353+00', true);

INSERT INTO public.portolan_head VALUES (1, '01MB63G5B73RYB63HTDD8KHDNF', 37, 1798722558017, 0, NULL);

INSERT INTO public.portolan_lease VALUES ('runtime 01MB63G5FR6NK2QRCAXJXHP7H1', '01MB63G5DSD552YE4ARD5MEJEW', 'here:37983', 'here', 6, 1798722558043);
INSERT INTO public.portolan_lease VALUES ('server 01MB63G5DSD552YE4ARD5MEJEW', '01MB63G5DSD552YE4ARD5MEJEW', 'here:37983', 'here', 4, 1798722558050);
INSERT INTO public.portolan_lease VALUES ('host here', '01MB63G5DSD552YE4ARD5MEJEW', 'here:37983', 'here', 4, 1798722558051);

INSERT INTO public.portolan_log VALUES (1, 1, 'change', 'container-runtime', '01MB63G5FR6NK2QRCAXJXHP7H1', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557436, 1798722557436, '{"before":null,"after":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.436Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (2, 5, 'change', 'container-volume', '01MB63G5GE5VH42PAGRJP001NP', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557454, 1798722557454, '{"before":null,"after":{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (3, 5, 'change', 'container-volume', '01MB63G5GE5VH42PAGRJP001NQ', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557454, 1798722557454, '{"before":null,"after":{"id":"01MB63G5GE5VH42PAGRJP001NQ","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (4, 5, 'change', 'fs-directory', '01MB63G5GE5VH42PAGRJP001NR', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557454, 1798722557454, '{"before":null,"after":{"id":"01MB63G5GE5VH42PAGRJP001NR","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NP/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NP","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (5, 5, 'change', 'fs-directory', '01MB63G5GE5VH42PAGRJP001NS', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557454, 1798722557454, '{"before":null,"after":{"id":"01MB63G5GE5VH42PAGRJP001NS","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NQ/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (6, 6, 'change', 'container-image', '01MB63G5GNY1M9KY8172EAHDDE', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557461, 1798722557461, '{"before":null,"after":{"id":"01MB63G5GNY1M9KY8172EAHDDE","type":"container-image","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-image/sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T13:09:17.056Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (7, 9, 'change', 'container-network', '01MB63G5GNY1M9KY8172EAHDDF', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557461, 1798722557461, '{"before":null,"after":{"id":"01MB63G5GNY1M9KY8172EAHDDF","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/bridge","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (8, 9, 'change', 'container-network', '01MB63G5GNY1M9KY8172EAHDDG', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557461, 1798722557461, '{"before":null,"after":{"id":"01MB63G5GNY1M9KY8172EAHDDG","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/host","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (9, 9, 'change', 'container-network', '01MB63G5GNY1M9KY8172EAHDDH', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557461, 1798722557461, '{"before":null,"after":{"id":"01MB63G5GNY1M9KY8172EAHDDH","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/none","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (10, 16, 'change', 'container-instance', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1003,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.057Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (11, 16, 'change', 'container-exec-env', '01MB63G5GYBG927HP02CXY5X8W', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X8W","type":"container-exec-env","key":"01MB63G5GYBG927HP02CXY5X8V/container-exec-env/","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (12, 16, 'change', 'container-mount', '01MB63G5GYBG927HP02CXY5X8X', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X8X","type":"container-mount","key":"01MB63G5GYBG927HP02CXY5X8V/container-mount//uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (13, 16, 'change', 'container-port', '01MB63G5GYBG927HP02CXY5X8Y', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X8Y","type":"container-port","key":"01MB63G5GYBG927HP02CXY5X8V/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (14, 16, 'change', 'fs-directory', '01MB63G5GYBG927HP02CXY5X8Z', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X8Z","type":"fs-directory","key":"01MB63G5GYBG927HP02CXY5X8X/fs-directory//uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8X","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5GYBG927HP02CXY5X90","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (15, 16, 'change', 'directory', '01MB63G5GYBG927HP02CXY5X90', NULL, NULL, 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GYBG927HP02CXY5X90","type":"directory","key":"01MB63G5GE5VH42PAGRJP001NQ/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (16, 16, 'change', 'fs-directory', '01MB63G5GE5VH42PAGRJP001NS', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":{"id":"01MB63G5GE5VH42PAGRJP001NS","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NQ/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"},"after":{"id":"01MB63G5GE5VH42PAGRJP001NS","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NQ/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5GYBG927HP02CXY5X90","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (32, 32, 'event', 'started', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557566, 1798722557553, '{"at":"2026-12-31T13:09:17.553Z","action":"started","containerName":"web","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","resourceId":"01MB63G5GYBG927HP02CXY5X8V","containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (17, 20, 'change', 'container-instance', '01MB63G5GZHS1SNZPQ9B8G0KNR', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNR","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/91a340d4391e853d026b582ee82a5487789865c4ff6bb083fa17fb2e2551d4cf","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"91a340d4391e853d026b582ee82a5487789865c4ff6bb083fa17fb2e2551d4cf","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":null,"hostname":"91a340d4391e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (18, 20, 'change', 'container-exec-env', '01MB63G5GZHS1SNZPQ9B8G0KNS', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNS","type":"container-exec-env","key":"01MB63G5GZHS1SNZPQ9B8G0KNR/container-exec-env/","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNR","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (19, 20, 'change', 'container-mount', '01MB63G5GZHS1SNZPQ9B8G0KNT', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNT","type":"container-mount","key":"01MB63G5GZHS1SNZPQ9B8G0KNR/container-mount//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNR","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (20, 20, 'change', 'fs-directory', '01MB63G5GZHS1SNZPQ9B8G0KNV', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557470, 1798722557470, '{"before":null,"after":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNV","type":"fs-directory","key":"01MB63G5GZHS1SNZPQ9B8G0KNT/fs-directory//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNT","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (21, 21, 'change', 'container-runtime', '01MB63G5FR6NK2QRCAXJXHP7H1', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557480, 1798722557480, '{"before":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.436Z"},"after":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.480Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (22, 24, 'change', 'fs-directory', '01MB63G5HR1WA68B3EB04F7WCR', NULL, 'here', 1798722557496, 1798722557496, '{"before":null,"after":{"id":"01MB63G5HR1WA68B3EB04F7WCR","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB63G5HSD0Q2ED13WF935K9C","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T13:09:17.496Z","updatedAt":"2026-12-31T13:09:17.496Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (23, 24, 'change', 'directory', '01MB63G5HSD0Q2ED13WF935K9C', NULL, NULL, 1798722557496, 1798722557496, '{"before":null,"after":{"id":"01MB63G5HSD0Q2ED13WF935K9C","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.496Z","updatedAt":"2026-12-31T13:09:17.496Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (24, 24, 'change', 'fs-directory', '01MB63G5GZHS1SNZPQ9B8G0KNV', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557496, 1798722557496, '{"before":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNV","type":"fs-directory","key":"01MB63G5GZHS1SNZPQ9B8G0KNT/fs-directory//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNT","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"},"after":{"id":"01MB63G5GZHS1SNZPQ9B8G0KNV","type":"fs-directory","key":"01MB63G5GZHS1SNZPQ9B8G0KNT/fs-directory//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNT","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5HSD0Q2ED13WF935K9C","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.496Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (25, 25, 'change', 'tool', '01MB63G5J4JK5N0BTM6H3H80PB', NULL, NULL, 1798722557508, 1798722557508, '{"before":null,"after":{"id":"01MB63G5J4JK5N0BTM6H3H80PB","type":"tool","key":"01MB63G5J4JK5N0BTM6H3H80PA","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.508Z","updatedAt":"2026-12-31T13:09:17.508Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (26, 26, 'change', 'container-volume', '01MB63G5GE5VH42PAGRJP001NP', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557521, 1798722557521, '{"before":{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"},"after":{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.521Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (27, 28, 'change', 'fs-directory', '01MB63G5GE5VH42PAGRJP001NR', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557532, 1798722557532, '{"before":{"id":"01MB63G5GE5VH42PAGRJP001NR","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NP/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NP","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NP","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"},"after":null}', NULL, -1);
INSERT INTO public.portolan_log VALUES (28, 28, 'change', 'container-volume', '01MB63G5GE5VH42PAGRJP001NP', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557532, 1798722557532, '{"before":{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.521Z"},"after":{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.532Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (29, 29, 'control', 'restart', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557545, 1798722557545, '{"at":"2026-12-31T13:09:17.545Z","action":"restart","role":"admin","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","resourceId":"01MB63G5GYBG927HP02CXY5X8V","containerName":"web"}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (30, 30, 'change', 'container-instance', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557556, 1798722557556, '{"before":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1003,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.057Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"},"after":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.556Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (31, 31, 'event', 'exited', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557566, 1798722557553, '{"at":"2026-12-31T13:09:17.553Z","action":"exited","containerName":"web","exitCode":137,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","resourceId":"01MB63G5GYBG927HP02CXY5X8V","containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (33, 33, 'change', 'container-instance', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557575, 1798722557575, '{"before":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.556Z"},"after":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.575Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (34, 34, 'change', 'container-instance', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557585, 1798722557585, '{"before":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.575Z"},"after":{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.585Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (35, 35, 'event', 'renamed', '01MB63G5GYBG927HP02CXY5X8V', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557585, 1798722557580, '{"at":"2026-12-31T13:09:17.580Z","action":"renamed","containerName":"front","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","resourceId":"01MB63G5GYBG927HP02CXY5X8V","containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","previousName":"web","inferred":false}', 'front', NULL);
INSERT INTO public.portolan_log VALUES (36, 36, 'change', 'container-runtime', '01MB63G5FR6NK2QRCAXJXHP7H1', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722557989, 1798722557989, '{"before":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.480Z"},"after":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.989Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (37, 37, 'change', 'container-runtime', '01MB63G5FR6NK2QRCAXJXHP7H1', '01MB63G5FR6NK2QRCAXJXHP7H1', 'here', 1798722558017, 1798722558017, '{"before":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:17.989Z"},"after":{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:18.017Z"}}', NULL, 0);

INSERT INTO public.portolan_migration VALUES ('0001_initial.sql');
INSERT INTO public.portolan_migration VALUES ('0002_event_search.sql');
INSERT INTO public.portolan_migration VALUES ('0003_history.sql');
INSERT INTO public.portolan_migration VALUES ('withhold_credentials');

INSERT INTO public.portolan_record VALUES ('01MB63G5NGZRZX4YVP42JSZXW0', 'operation', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB63G5NGZRZX4YVP42JSZXVZ","sandboxId":null,"undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"paused":[],"journal":null,"id":"01MB63G5NGZRZX4YVP42JSZXW0"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5NGZRZX4YVP42JSZXVZ', 'snapshot', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"snapshot","id":"01MB63G5NGZRZX4YVP42JSZXVZ","label":null,"createdAt":"2026-12-31T13:09:17.616Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":4,"domains":[{"boundaryId":"01MB63G5HR1WA68B3EB04F7WCR","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB63G5V2MW77GQ2J2T9JR5CK', 'operation', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":4,"error":null,"snapshotId":"01MB63G5NGZRZX4YVP42JSZXVZ","sandboxId":null,"undoId":"01MB63G5V9N76019XVXWGJB7GP","warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"paused":[],"journal":null,"id":"01MB63G5V2MW77GQ2J2T9JR5CK"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5V9N76019XVXWGJB7GP', 'snapshot', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"snapshot","id":"01MB63G5V9N76019XVXWGJB7GP","label":"Before restoring 01MB63G5NGZRZX4YVP42JSZXVZ","createdAt":"2026-12-31T13:09:17.801Z","status":"ready","isUndo":true,"sandboxId":null,"sizeBytes":6,"domains":[{"boundaryId":"01MB63G5HR1WA68B3EB04F7WCR","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[],"exclude":[],"expiresAt":"2027-01-30T13:09:17.801Z"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5WNN47HY9EEGS29SW62', 'operation', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB63G5WNN47HY9EEGS29SW61","sandboxId":"01MB63G5WMAPQJM4WYGEPGSJHF","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"paused":[],"journal":null,"id":"01MB63G5WNN47HY9EEGS29SW62"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5WNN47HY9EEGS29SW61', 'snapshot', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"snapshot","id":"01MB63G5WNN47HY9EEGS29SW61","label":null,"createdAt":"2026-12-31T13:09:17.844Z","status":"ready","isUndo":false,"sandboxId":"01MB63G5WMAPQJM4WYGEPGSJHF","sizeBytes":4,"domains":[{"boundaryId":"01MB63G5HR1WA68B3EB04F7WCR","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB63G5WMAPQJM4WYGEPGSJHF', 'sandbox', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"sandbox","id":"01MB63G5WMAPQJM4WYGEPGSJHF","label":null,"createdAt":"2026-12-31T13:09:17.844Z","state":"open","baseId":"01MB63G5WNN47HY9EEGS29SW61"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5Y10F20S3RJC3DVNJCZ', 'operation', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB63G5Y0AKQ2EZRG3S80YB8F","sandboxId":"01MB63G5WMAPQJM4WYGEPGSJHF","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"paused":[],"journal":null,"id":"01MB63G5Y10F20S3RJC3DVNJCZ"}');
INSERT INTO public.portolan_record VALUES ('01MB63G5Y0AKQ2EZRG3S80YB8F', 'snapshot', '01MB63G5DSD552YE4ARD5MEJEW', '{"kind":"snapshot","id":"01MB63G5Y0AKQ2EZRG3S80YB8F","label":null,"createdAt":"2026-12-31T13:09:17.888Z","status":"ready","isUndo":false,"sandboxId":"01MB63G5WMAPQJM4WYGEPGSJHF","sizeBytes":4,"domains":[{"boundaryId":"01MB63G5HR1WA68B3EB04F7WCR","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB63G5GZHS1SNZPQ9B8G0KNR"}],"exclude":[],"hasMemory":false}');

INSERT INTO public.portolan_resource VALUES ('01MB63G5GE5VH42PAGRJP001NQ', 'container-volume', '{"id":"01MB63G5GE5VH42PAGRJP001NQ","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.454Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GNY1M9KY8172EAHDDE', 'container-image', '{"id":"01MB63G5GNY1M9KY8172EAHDDE","type":"container-image","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-image/sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T13:09:17.056Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GNY1M9KY8172EAHDDF', 'container-network', '{"id":"01MB63G5GNY1M9KY8172EAHDDF","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/bridge","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GNY1M9KY8172EAHDDG', 'container-network', '{"id":"01MB63G5GNY1M9KY8172EAHDDG","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/host","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GNY1M9KY8172EAHDDH', 'container-network', '{"id":"01MB63G5GNY1M9KY8172EAHDDH","type":"container-network","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-network/none","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.461Z","updatedAt":"2026-12-31T13:09:17.461Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GE5VH42PAGRJP001NS', 'fs-directory', '{"id":"01MB63G5GE5VH42PAGRJP001NS","type":"fs-directory","key":"01MB63G5GE5VH42PAGRJP001NQ/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5GYBG927HP02CXY5X90","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GE5VH42PAGRJP001NP', 'container-volume', '{"id":"01MB63G5GE5VH42PAGRJP001NP","type":"container-volume","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-volume/gone","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T13:09:17.454Z","updatedAt":"2026-12-31T13:09:17.532Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5FR6NK2QRCAXJXHP7H1', 'container-runtime', '{"id":"01MB63G5FR6NK2QRCAXJXHP7H1","type":"container-runtime","key":"01MB63G5FW2GB3JDEMBEMAY3PV","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB63G5DSD552YE4ARD5MEJEW","host":"here"},"fingerprint":"15047266899aabbe536a402216b95c8dd928a0f35483a0d412fb8172e4fc4742 vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.436Z","updatedAt":"2026-12-31T13:09:18.017Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X8W', 'container-exec-env', '{"id":"01MB63G5GYBG927HP02CXY5X8W","type":"container-exec-env","key":"01MB63G5GYBG927HP02CXY5X8V/container-exec-env/","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X8X', 'container-mount', '{"id":"01MB63G5GYBG927HP02CXY5X8X","type":"container-mount","key":"01MB63G5GYBG927HP02CXY5X8V/container-mount//uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GE5VH42PAGRJP001NQ","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X8Y', 'container-port', '{"id":"01MB63G5GYBG927HP02CXY5X8Y","type":"container-port","key":"01MB63G5GYBG927HP02CXY5X8V/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8V","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X8Z', 'fs-directory', '{"id":"01MB63G5GYBG927HP02CXY5X8Z","type":"fs-directory","key":"01MB63G5GYBG927HP02CXY5X8X/fs-directory//uploads","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB63G5GE5VH42PAGRJP001NQ","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GYBG927HP02CXY5X8X","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5GYBG927HP02CXY5X90","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X90', 'directory', '{"id":"01MB63G5GYBG927HP02CXY5X90","type":"directory","key":"01MB63G5GE5VH42PAGRJP001NQ/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GZHS1SNZPQ9B8G0KNR', 'container-instance', '{"id":"01MB63G5GZHS1SNZPQ9B8G0KNR","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/91a340d4391e853d026b582ee82a5487789865c4ff6bb083fa17fb2e2551d4cf","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"91a340d4391e853d026b582ee82a5487789865c4ff6bb083fa17fb2e2551d4cf","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":null,"hostname":"91a340d4391e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GZHS1SNZPQ9B8G0KNS', 'container-exec-env', '{"id":"01MB63G5GZHS1SNZPQ9B8G0KNS","type":"container-exec-env","key":"01MB63G5GZHS1SNZPQ9B8G0KNR/container-exec-env/","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNR","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GZHS1SNZPQ9B8G0KNT', 'container-mount', '{"id":"01MB63G5GZHS1SNZPQ9B8G0KNT","type":"container-mount","key":"01MB63G5GZHS1SNZPQ9B8G0KNR/container-mount//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNR","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.470Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5HR1WA68B3EB04F7WCR', 'fs-directory', '{"id":"01MB63G5HR1WA68B3EB04F7WCR","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB63G5HSD0Q2ED13WF935K9C","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T13:09:17.496Z","updatedAt":"2026-12-31T13:09:17.496Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5HSD0Q2ED13WF935K9C', 'directory', '{"id":"01MB63G5HSD0Q2ED13WF935K9C","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.496Z","updatedAt":"2026-12-31T13:09:17.496Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GZHS1SNZPQ9B8G0KNV', 'fs-directory', '{"id":"01MB63G5GZHS1SNZPQ9B8G0KNV","type":"fs-directory","key":"01MB63G5GZHS1SNZPQ9B8G0KNT/fs-directory//app","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB63G5GZHS1SNZPQ9B8G0KNT","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB63G5HSD0Q2ED13WF935K9C","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.496Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5J4JK5N0BTM6H3H80PB', 'tool', '{"id":"01MB63G5J4JK5N0BTM6H3H80PB","type":"tool","key":"01MB63G5J4JK5N0BTM6H3H80PA","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.508Z","updatedAt":"2026-12-31T13:09:17.508Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB63G5GYBG927HP02CXY5X8V', 'container-instance', '{"id":"01MB63G5GYBG927HP02CXY5X8V","type":"container-instance","key":"01MB63G5FR6NK2QRCAXJXHP7H1/container-instance/668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","runtimeId":"01MB63G5FR6NK2QRCAXJXHP7H1","facts":{"containerId":"668d0563020b1e798b1a93dd91814095a24d54d3de99278e9ac74ff4c0d732ce","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:239d144771ed020cec670b41cc36b6244340477e4bb64beddf72d28728e97ab8","pid":1005,"hostname":"668d0563020b","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T13:09:17.057Z","startedAt":"2026-12-31T13:09:17.553Z","finishedAt":"2026-12-31T13:09:17.553Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB63G5GNY1M9KY8172EAHDDF","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB63G5FR6NK2QRCAXJXHP7H1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB63G5GNY1M9KY8172EAHDDE","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB63G5GNY1M9KY8172EAHDDF","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T13:09:17.470Z","updatedAt":"2026-12-31T13:09:17.585Z"}');

INSERT INTO public.portolan_watch_span VALUES ('01MB63G5H7SV1PAEQX1WZKBJXW', '01MB63G5FR6NK2QRCAXJXHP7H1', 1798722557479, 1798722557907, false);
INSERT INTO public.portolan_watch_span VALUES ('01MB63G621EZ2JEZT30PP4PCW8', '01MB63G5FR6NK2QRCAXJXHP7H1', 1798722558017, 1798722558042, false);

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

