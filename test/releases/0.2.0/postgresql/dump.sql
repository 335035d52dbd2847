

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

INSERT INTO portolan_jobs._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, '01MB6TH2SN5RGTSQ43JEDEZW9P');

INSERT INTO portolan_jobs.migrations VALUES (1, '2026-12-31 19:51:44.514255+00', true);
INSERT INTO portolan_jobs.migrations VALUES (2, '2026-12-31 19:51:44.536042+00', false);
INSERT INTO portolan_jobs.migrations VALUES (3, '2026-12-31 19:51:44.543685+00', true);
INSERT INTO portolan_jobs.migrations VALUES (4, '2026-12-31 19:51:44.54963+00', false);
INSERT INTO portolan_jobs.migrations VALUES (5, '2026-12-31 19:51:44.557699+00', false);
INSERT INTO portolan_jobs.migrations VALUES (6, '2026-12-31 19:51:44.561658+00', false);
INSERT INTO portolan_jobs.migrations VALUES (7, '2026-12-31 19:51:44.56929+00', false);
INSERT INTO portolan_jobs.migrations VALUES (8, '2026-12-31 19:51:44.574017+00', false);
INSERT INTO portolan_jobs.migrations VALUES (9, '2026-12-31 19:51:44.579007+00', false);
INSERT INTO portolan_jobs.migrations VALUES (10, '2026-12-31 19:51:44.584304+00', false);
INSERT INTO portolan_jobs.migrations VALUES (11, '2026-12-31 19:51:44.585686+00', true);
INSERT INTO portolan_jobs.migrations VALUES (12, '2026-12-31 19:51:44.626327+00', false);
INSERT INTO portolan_jobs.migrations VALUES (13, '2026-12-31 19:51:44.628664+00', true);
INSERT INTO portolan_jobs.migrations VALUES (14, '2026-12-31 19:51:44.630615+00', true);
INSERT INTO portolan_jobs.migrations VALUES (15, '2026-12-31 19:51:44.632507+00', false);
INSERT INTO portolan_jobs.migrations VALUES (16, '2026-12-31 19:51:44.633759+00', true);
INSERT INTO portolan_jobs.migrations VALUES (17, '2026-12-31 19:51:44.638645+00', false);
INSERT INTO portolan_jobs.migrations VALUES (18, '2026-12-31 19:51:44.64292+00', false);
INSERT INTO portolan_jobs.migrations VALUES (19, '2026-12-31 19:51:44.646595+00', true);

INSERT INTO public.portolan_head VALUES (1, '01MB6TH2HP8AK34AZ4KTWNBNWT', 52, 1798746707741, 0, NULL);

INSERT INTO public.portolan_lease VALUES ('runtime 01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2SN5RGTSQ43JEDEZW9P', 'here:37189', 'here', 10, 1798746707976);
INSERT INTO public.portolan_lease VALUES ('server 01MB6TH2SN5RGTSQ43JEDEZW9P', '01MB6TH2SN5RGTSQ43JEDEZW9P', 'here:37189', 'here', 6, 1798746708008);
INSERT INTO public.portolan_lease VALUES ('host here', '01MB6TH2SN5RGTSQ43JEDEZW9P', 'here:37189', 'here', 6, 1798746708009);

INSERT INTO public.portolan_log VALUES (1, 1, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704862, 1798746704862, '{"before":null,"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:44.862Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (2, 2, 'change', 'container-image', '01MB6TH2ZQGMJYYPYZKTGFZ4TR', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704887, 1798746704887, '{"before":null,"after":{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","type":"container-image","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-image/sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T19:51:43.636Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (3, 5, 'change', 'container-network', '01MB6TH2ZQGMJYYPYZKTGFZ4TS', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704887, 1798746704887, '{"before":null,"after":{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/bridge","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (4, 5, 'change', 'container-network', '01MB6TH2ZQGMJYYPYZKTGFZ4TT', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704887, 1798746704887, '{"before":null,"after":{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TT","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/host","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (5, 5, 'change', 'container-network', '01MB6TH2ZQGMJYYPYZKTGFZ4TV', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704887, 1798746704887, '{"before":null,"after":{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TV","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/none","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (6, 7, 'change', 'container-instance', '01MB6TH305G05QQF6QRKVRK92X', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704901, 1798746704901, '{"before":null,"after":{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:44.901Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (7, 7, 'change', 'container-exec-env', '01MB6TH305G05QQF6QRKVRK92Y', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704901, 1798746704901, '{"before":null,"after":{"id":"01MB6TH305G05QQF6QRKVRK92Y","type":"container-exec-env","key":"01MB6TH305G05QQF6QRKVRK92X/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH305G05QQF6QRKVRK92X","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:44.901Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (19, 19, 'event', 'started', '01MB6TH3E2GHXN0FR3015CEBPT', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705428, 1798746705395, '{"at":"2026-12-31T19:51:45.395Z","action":"started","containerName":"task-fork-9x6ad14f","exitCode":null,"health":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3E2GHXN0FR3015CEBPT","containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","inferred":false}', 'task-fork-9x6ad14f', NULL);
INSERT INTO public.portolan_log VALUES (23, 24, 'change', 'fs-directory', '01MB6TH3Z4W8WXNJDMVSGE8JYH', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705892, 1798746705892, '{"before":null,"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYH","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYF/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYF","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYF","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (8, 8, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746704914, 1798746704914, '{"before":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:44.862Z"},"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:44.914Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (9, 9, 'change', 'container-instance', '01MB6TH305G05QQF6QRKVRK92X', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705025, 1798746705025, '{"before":{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:44.901Z"},"after":{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"paused","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:45.025Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (10, 10, 'event', 'paused', '01MB6TH305G05QQF6QRKVRK92X', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705025, 1798746705005, '{"at":"2026-12-31T19:51:45.005Z","action":"paused","containerName":"task","exitCode":null,"health":null,"labels":{},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH305G05QQF6QRKVRK92X","containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","inferred":false}', 'task', NULL);
INSERT INTO public.portolan_log VALUES (11, 11, 'change', 'container-instance', '01MB6TH305G05QQF6QRKVRK92X', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705074, 1798746705074, '{"before":{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"paused","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:45.025Z"},"after":{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:45.074Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (12, 12, 'event', 'unpaused', '01MB6TH305G05QQF6QRKVRK92X', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705074, 1798746705042, '{"at":"2026-12-31T19:51:45.042Z","action":"unpaused","containerName":"task","exitCode":null,"health":null,"labels":{},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH305G05QQF6QRKVRK92X","containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","inferred":false}', 'task', NULL);
INSERT INTO public.portolan_log VALUES (13, 13, 'change', 'container-network', '01MB6TH39KBBM24QQ1Q99NMHK9', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705203, 1798746705203, '{"before":null,"after":{"id":"01MB6TH39KBBM24QQ1Q99NMHK9","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/fd82ca25aed42e16ffc4a23779e11fe0341d9c52edd819971b9e51e362bb4a1d","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"bridge-fork-9x6ad14f","driver":"bridge","subnets":[{"cidr":"172.20.0.0/16","gateway":"172.20.0.1"}],"scope":"local","labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F"}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.203Z","updatedAt":"2026-12-31T19:51:45.203Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (14, 14, 'change', 'container-image', '01MB6TH3D9KAE9T2D0CT2EX1R3', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705321, 1798746705321, '{"before":null,"after":{"id":"01MB6TH3D9KAE9T2D0CT2EX1R3","type":"container-image","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-image/sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","tags":["portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":4096,"engineCreatedAt":"2026-12-31T19:51:45.191Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.321Z","updatedAt":"2026-12-31T19:51:45.321Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (24, 24, 'change', 'fs-directory', '01MB6TH3Z4W8WXNJDMVSGE8JYJ', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705892, 1798746705892, '{"before":null,"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYJ","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (15, 16, 'change', 'container-instance', '01MB6TH3E2GHXN0FR3015CEBPT', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705345, 1798746705345, '{"before":null,"after":{"id":"01MB6TH3E2GHXN0FR3015CEBPT","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","containerName":"task-fork-9x6ad14f","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf","imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","pid":null,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.296Z","startedAt":null,"finishedAt":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge-fork-9x6ad14f","networkId":"01MB6TH39KBBM24QQ1Q99NMHK9","addresses":[],"aliases":["task"]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH3D9KAE9T2D0CT2EX1R3","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH39KBBM24QQ1Q99NMHK9","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.345Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (16, 16, 'change', 'container-exec-env', '01MB6TH3E56GJ5Q4VMHQ0P984Q', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705345, 1798746705345, '{"before":null,"after":{"id":"01MB6TH3E56GJ5Q4VMHQ0P984Q","type":"container-exec-env","key":"01MB6TH3E2GHXN0FR3015CEBPT/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3E2GHXN0FR3015CEBPT","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.345Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (17, 17, 'event', 'created', '01MB6TH3E2GHXN0FR3015CEBPT', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705345, 1798746705296, '{"at":"2026-12-31T19:51:45.296Z","action":"created","containerName":"task-fork-9x6ad14f","exitCode":null,"health":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3E2GHXN0FR3015CEBPT","containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","inferred":false}', 'task-fork-9x6ad14f', NULL);
INSERT INTO public.portolan_log VALUES (18, 18, 'change', 'container-instance', '01MB6TH3E2GHXN0FR3015CEBPT', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705403, 1798746705403, '{"before":{"id":"01MB6TH3E2GHXN0FR3015CEBPT","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","containerName":"task-fork-9x6ad14f","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf","imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","pid":null,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.296Z","startedAt":null,"finishedAt":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge-fork-9x6ad14f","networkId":"01MB6TH39KBBM24QQ1Q99NMHK9","addresses":[],"aliases":["task"]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH3D9KAE9T2D0CT2EX1R3","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH39KBBM24QQ1Q99NMHK9","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.345Z"},"after":{"id":"01MB6TH3E2GHXN0FR3015CEBPT","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","containerName":"task-fork-9x6ad14f","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf","imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","pid":1005,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.296Z","startedAt":"2026-12-31T19:51:45.394Z","finishedAt":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge-fork-9x6ad14f","networkId":"01MB6TH39KBBM24QQ1Q99NMHK9","addresses":["172.20.0.4"],"aliases":["task"]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH3D9KAE9T2D0CT2EX1R3","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH39KBBM24QQ1Q99NMHK9","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.403Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (20, 20, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705822, 1798746705822, '{"before":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:44.914Z"},"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:45.822Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (21, 24, 'change', 'container-volume', '01MB6TH3Z4W8WXNJDMVSGE8JYF', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705892, 1798746705892, '{"before":null,"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (22, 24, 'change', 'container-volume', '01MB6TH3Z4W8WXNJDMVSGE8JYG', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705892, 1798746705892, '{"before":null,"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYG","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (25, 31, 'change', 'container-instance', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1007,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:45.529Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (26, 31, 'change', 'container-exec-env', '01MB6TH3ZS7S0JGPTGKBMQ21B8', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B8","type":"container-exec-env","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (27, 31, 'change', 'container-mount', '01MB6TH3ZS7S0JGPTGKBMQ21B9', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B9","type":"container-mount","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-mount//uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (28, 31, 'change', 'container-port', '01MB6TH3ZS7S0JGPTGKBMQ21BA', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BA","type":"container-port","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (29, 31, 'change', 'fs-directory', '01MB6TH3ZS7S0JGPTGKBMQ21BB', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BB","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21B9/fs-directory//uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B9","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BC","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (30, 31, 'change', 'directory', '01MB6TH3ZS7S0JGPTGKBMQ21BC', NULL, NULL, 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BC","type":"directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (31, 31, 'change', 'fs-directory', '01MB6TH3Z4W8WXNJDMVSGE8JYJ', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYJ","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"},"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYJ","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BC","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (32, 35, 'change', 'container-instance', '01MB6TH3ZS7S0JGPTGKBMQ21BD', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BD","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/a1d8188ef833cc2fef390f350a4d5cf55a5b718ca0e5931af0b21300614d4b76","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"a1d8188ef833cc2fef390f350a4d5cf55a5b718ca0e5931af0b21300614d4b76","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":null,"hostname":"a1d8188ef833","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (33, 35, 'change', 'container-exec-env', '01MB6TH3ZS7S0JGPTGKBMQ21BE', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BE","type":"container-exec-env","key":"01MB6TH3ZS7S0JGPTGKBMQ21BD/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BD","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (34, 35, 'change', 'container-mount', '01MB6TH3ZS7S0JGPTGKBMQ21BF', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BF","type":"container-mount","key":"01MB6TH3ZS7S0JGPTGKBMQ21BD/container-mount//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BD","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (35, 35, 'change', 'fs-directory', '01MB6TH3ZS7S0JGPTGKBMQ21BG', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705912, 1798746705912, '{"before":null,"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BG","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21BF/fs-directory//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BF","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (36, 36, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705935, 1798746705935, '{"before":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:45.822Z"},"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:45.935Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (37, 39, 'change', 'fs-directory', '01MB6TH41EJJMTMMXAW9EM21VE', NULL, 'here', 1798746705966, 1798746705966, '{"before":null,"after":{"id":"01MB6TH41EJJMTMMXAW9EM21VE","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB6TH41FW4327MHNZNDD6MW6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T19:51:45.966Z","updatedAt":"2026-12-31T19:51:45.966Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (38, 39, 'change', 'directory', '01MB6TH41FW4327MHNZNDD6MW6', NULL, NULL, 1798746705966, 1798746705966, '{"before":null,"after":{"id":"01MB6TH41FW4327MHNZNDD6MW6","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.966Z","updatedAt":"2026-12-31T19:51:45.966Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (39, 39, 'change', 'fs-directory', '01MB6TH3ZS7S0JGPTGKBMQ21BG', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746705966, 1798746705966, '{"before":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BG","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21BF/fs-directory//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BF","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"},"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BG","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21BF/fs-directory//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BF","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH41FW4327MHNZNDD6MW6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.966Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (40, 40, 'change', 'tool', '01MB6TH42X35Q2M5J2E5G7N4FV', NULL, NULL, 1798746706013, 1798746706013, '{"before":null,"after":{"id":"01MB6TH42X35Q2M5J2E5G7N4FV","type":"tool","key":"01MB6TH42X35Q2M5J2E5G7N4FT","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:46.013Z","updatedAt":"2026-12-31T19:51:46.013Z"}}', NULL, 1);
INSERT INTO public.portolan_log VALUES (41, 41, 'change', 'container-volume', '01MB6TH3Z4W8WXNJDMVSGE8JYF', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706095, 1798746706095, '{"before":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"},"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:46.095Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (42, 43, 'change', 'fs-directory', '01MB6TH3Z4W8WXNJDMVSGE8JYH', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706156, 1798746706156, '{"before":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYH","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYF/fs-directory//var/lib/simulated/volumes/gone/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/gone/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYF","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYF","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"},"after":null}', NULL, -1);
INSERT INTO public.portolan_log VALUES (43, 43, 'change', 'container-volume', '01MB6TH3Z4W8WXNJDMVSGE8JYF', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706156, 1798746706156, '{"before":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:46.095Z"},"after":{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:46.156Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (44, 44, 'control', 'restart', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706223, 1798746706223, '{"at":"2026-12-31T19:51:46.223Z","action":"restart","role":"admin","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","containerName":"web"}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (45, 45, 'change', 'container-instance', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706237, 1798746706237, '{"before":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1007,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:45.529Z","finishedAt":null,"labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"},"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.237Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (46, 46, 'event', 'exited', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706278, 1798746706232, '{"at":"2026-12-31T19:51:46.232Z","action":"exited","containerName":"web","exitCode":137,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (47, 47, 'event', 'started', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706278, 1798746706232, '{"at":"2026-12-31T19:51:46.232Z","action":"started","containerName":"web","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","inferred":false}', 'web', NULL);
INSERT INTO public.portolan_log VALUES (48, 48, 'change', 'container-instance', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706302, 1798746706302, '{"before":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.237Z"},"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.302Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (49, 49, 'change', 'container-instance', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706361, 1798746706361, '{"before":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"web","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.302Z"},"after":{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.361Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (50, 50, 'event', 'renamed', '01MB6TH3ZS7S0JGPTGKBMQ21B7', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746706361, 1798746706320, '{"at":"2026-12-31T19:51:46.320Z","action":"renamed","containerName":"front","exitCode":null,"health":null,"labels":{"com.docker.compose.project":"shop"},"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","previousName":"web","inferred":false}', 'front', NULL);
INSERT INTO public.portolan_log VALUES (51, 51, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746707626, 1798746707626, '{"before":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:45.935Z"},"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:47.626Z"}}', NULL, 0);
INSERT INTO public.portolan_log VALUES (52, 52, 'change', 'container-runtime', '01MB6TH2YFVEPE473QPTFXJWN1', '01MB6TH2YFVEPE473QPTFXJWN1', 'here', 1798746707741, 1798746707741, '{"before":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"syncing","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:47.626Z"},"after":{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:47.741Z"}}', NULL, 0);

INSERT INTO public.portolan_migration VALUES ('0001_initial.sql');
INSERT INTO public.portolan_migration VALUES ('0002_event_search.sql');
INSERT INTO public.portolan_migration VALUES ('0003_history.sql');
INSERT INTO public.portolan_migration VALUES ('withhold_credentials');

INSERT INTO public.portolan_record VALUES ('01MB6TH4JYVX99K6V23H62M1N9', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB6TH4JYVX99K6V23H62M1N8","sandboxId":null,"undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"paused":[],"journal":null,"id":"01MB6TH4JYVX99K6V23H62M1N9"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH4JYVX99K6V23H62M1N8', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH4JYVX99K6V23H62M1N8","label":null,"createdAt":"2026-12-31T19:51:46.564Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":4,"domains":[{"boundaryId":"01MB6TH41EJJMTMMXAW9EM21VE","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB6TH31MP110TRDQ29NTECQA', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":0,"bytesTotal":null,"error":null,"snapshotId":"01MB6TH31MP110TRDQ29NTECQ9","sandboxId":null,"undoId":null,"warnings":[],"paused":[],"journal":null,"id":"01MB6TH31MP110TRDQ29NTECQA"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH31MP110TRDQ29NTECQ9', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH31MP110TRDQ29NTECQ9","label":null,"createdAt":"2026-12-31T19:51:45.008Z","status":"ready","isUndo":false,"sandboxId":null,"sizeBytes":16,"domains":[{"boundaryId":"01MB6TH305G05QQF6QRKVRK92X","title":"task","strategy":"snapshot","mechanism":"export","kind":"container","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1"}],"warnings":[],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB6TH382MNX0M6JJ9X6AD14G', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":0,"bytesTotal":null,"error":null,"snapshotId":"01MB6TH31MP110TRDQ29NTECQ9","sandboxId":null,"undoId":null,"warnings":[],"paused":[],"journal":null,"id":"01MB6TH382MNX0M6JJ9X6AD14G","forks":{"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","ids":["01MB6TH382MNX0M6JJ9X6AD14F"]}}');
INSERT INTO public.portolan_record VALUES ('01MB6TH3ENJQKJPNG10K33RR36', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH3ENJQKJPNG10K33RR36","label":null,"createdAt":"2026-12-31T19:51:45.378Z","status":"ready","isUndo":false,"sandboxId":"01MB6TH382MNX0M6JJ9X6AD14F","sizeBytes":16,"domains":[{"boundaryId":"01MB6TH3E2GHXN0FR3015CEBPT","title":"task-fork-9x6ad14f","strategy":"snapshot","mechanism":"export","kind":"container","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1"}],"warnings":[],"exclude":[]}');
INSERT INTO public.portolan_record VALUES ('01MB6TH382MNX0M6JJ9X6AD14F', 'sandbox', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"sandbox","id":"01MB6TH382MNX0M6JJ9X6AD14F","label":null,"createdAt":"2026-12-31T19:51:45.378Z","state":"open","baseId":"01MB6TH3ENJQKJPNG10K33RR36","forkOf":"01MB6TH31MP110TRDQ29NTECQ9","fork":{"runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","directories":[]}}');
INSERT INTO public.portolan_record VALUES ('01MB6TH3J62M53WC603AKMVK08', 'token', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"token","id":"01MB6TH3J62M53WC603AKMVK08","sandboxId":"01MB6TH382MNX0M6JJ9X6AD14F","checkedIds":["01MB6TH3E2GHXN0FR3015CEBPT"],"hash":"f423e458ad8ba952e4b872d07dbbe41d3932300872bf5d59ce0b073d410bd4f8","expiresAt":"2027-01-01T19:51:45.478Z"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH52H4GNBG73CXFM26EH6', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH52H4GNBG73CXFM26EH6","label":"Before restoring 01MB6TH4JYVX99K6V23H62M1N8","createdAt":"2026-12-31T19:51:47.086Z","status":"ready","isUndo":true,"sandboxId":null,"sizeBytes":6,"domains":[{"boundaryId":"01MB6TH41EJJMTMMXAW9EM21VE","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[],"exclude":[],"expiresAt":"2127-01-01T19:51:47.025Z"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH51SMM3P2HZW5FEC5QEA', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":4,"error":null,"snapshotId":"01MB6TH4JYVX99K6V23H62M1N8","sandboxId":null,"undoId":"01MB6TH52H4GNBG73CXFM26EH6","warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"paused":[],"journal":null,"id":"01MB6TH51SMM3P2HZW5FEC5QEA"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH57VPDD6FFPMBRSZN3H8', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":4,"bytesTotal":null,"error":null,"snapshotId":"01MB6TH57VPDD6FFPMBRSZN3H7","sandboxId":"01MB6TH57T4PHFBDJHZSC7AJZY","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"paused":[],"journal":null,"id":"01MB6TH57VPDD6FFPMBRSZN3H8"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH57VPDD6FFPMBRSZN3H7', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH57VPDD6FFPMBRSZN3H7","label":null,"createdAt":"2026-12-31T19:51:47.224Z","status":"ready","isUndo":false,"sandboxId":"01MB6TH57T4PHFBDJHZSC7AJZY","sizeBytes":4,"domains":[{"boundaryId":"01MB6TH41EJJMTMMXAW9EM21VE","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"exclude":[],"hasMemory":false}');
INSERT INTO public.portolan_record VALUES ('01MB6TH57T4PHFBDJHZSC7AJZY', 'sandbox', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"sandbox","id":"01MB6TH57T4PHFBDJHZSC7AJZY","label":null,"createdAt":"2026-12-31T19:51:47.224Z","state":"open","baseId":"01MB6TH57VPDD6FFPMBRSZN3H7"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH5C5SSZSGC85Q43T0V94', 'operation', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"operation","status":"succeeded","step":"Done","bytesDone":0,"bytesTotal":null,"error":null,"snapshotId":"01MB6TH5C5SSZSGC85Q43T0V93","sandboxId":"01MB6TH57T4PHFBDJHZSC7AJZY","undoId":null,"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"paused":[],"journal":null,"id":"01MB6TH5C5SSZSGC85Q43T0V94"}');
INSERT INTO public.portolan_record VALUES ('01MB6TH5C5SSZSGC85Q43T0V93', 'snapshot', '01MB6TH2SN5RGTSQ43JEDEZW9P', '{"kind":"snapshot","id":"01MB6TH5C5SSZSGC85Q43T0V93","label":null,"createdAt":"2026-12-31T19:51:47.346Z","status":"ready","isUndo":false,"sandboxId":"01MB6TH57T4PHFBDJHZSC7AJZY","sizeBytes":4,"domains":[{"boundaryId":"01MB6TH41EJJMTMMXAW9EM21VE","title":"/srv/project","strategy":"copy_on_write","mechanism":"copy","kind":"directory","place":{"space":"host:here","path":"/srv/project"}}],"warnings":[{"code":"shared_storage","message":"job also writes to /srv/project. A snapshot pauses it, and a restore undoes its writes too.","resourceId":"01MB6TH3ZS7S0JGPTGKBMQ21BD"}],"exclude":[],"hasMemory":false}');

INSERT INTO public.portolan_resource VALUES ('01MB6TH2ZQGMJYYPYZKTGFZ4TR', 'container-image', '{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","type":"container-image","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-image/sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","tags":["lab/busybox:1"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":2000000,"engineCreatedAt":"2026-12-31T19:51:43.636Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH2ZQGMJYYPYZKTGFZ4TS', 'container-network', '{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/bridge","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"bridge","driver":"bridge","subnets":[{"cidr":"172.17.0.0/16","gateway":"172.17.0.1"}],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH2ZQGMJYYPYZKTGFZ4TT', 'container-network', '{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TT","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/host","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"host","driver":"host","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH2ZQGMJYYPYZKTGFZ4TV', 'container-network', '{"id":"01MB6TH2ZQGMJYYPYZKTGFZ4TV","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/none","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"none","driver":"null","subnets":[],"scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.887Z","updatedAt":"2026-12-31T19:51:44.887Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH305G05QQF6QRKVRK92Y', 'container-exec-env', '{"id":"01MB6TH305G05QQF6QRKVRK92Y","type":"container-exec-env","key":"01MB6TH305G05QQF6QRKVRK92X/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH305G05QQF6QRKVRK92X","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:44.901Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH2YFVEPE473QPTFXJWN1', 'container-runtime', '{"id":"01MB6TH2YFVEPE473QPTFXJWN1","type":"container-runtime","key":"01MB6TH2YYE28H83MKAAY798FG","runtimeId":null,"facts":{"engineType":"docker","endpoint":"unix:///tmp/portolan-release/engine.sock","tlsDirectory":null,"socketPath":"/tmp/portolan-release/engine.sock","host":"here","vantage":{"serverId":"01MB6TH2SN5RGTSQ43JEDEZW9P","host":"here"},"fingerprint":"b59e507807bace1900987c329b996a501a4df78159a168264dcab168a6ef1a5d vm /","version":"29.0.0-simulated","apiVersion":"1.52","connection":"live","problem":null,"unreachableSince":null,"notices":[]},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.862Z","updatedAt":"2026-12-31T19:51:47.741Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BA', 'container-port', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BA","type":"container-port","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-port/tcp/80/0.0.0.0/1","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerPort":80,"hostPort":8080,"hostIp":"0.0.0.0","protocol":"tcp"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BB', 'fs-directory', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BB","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21B9/fs-directory//uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/uploads","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B9","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BC","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BC', 'directory', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BC","type":"directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/directory//","runtimeId":null,"facts":{"label":"uploads:/"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3Z4W8WXNJDMVSGE8JYJ', 'fs-directory', '{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYJ","type":"fs-directory","key":"01MB6TH3Z4W8WXNJDMVSGE8JYG/fs-directory//var/lib/simulated/volumes/uploads/_data","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/var/lib/simulated/volumes/uploads/_data","host":null,"storage":{"space":"01MB6TH3Z4W8WXNJDMVSGE8JYG","path":"/","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BC","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH305G05QQF6QRKVRK92X', 'container-instance', '{"id":"01MB6TH305G05QQF6QRKVRK92X","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"6e2dbd11b365d63883f3a06309da15de33252191d768559b84e92cb0b206eb78","containerName":"task","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1003,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:43.637Z","startedAt":"2026-12-31T19:51:43.637Z","finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.2"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:44.901Z","updatedAt":"2026-12-31T19:51:45.074Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH39KBBM24QQ1Q99NMHK9', 'container-network', '{"id":"01MB6TH39KBBM24QQ1Q99NMHK9","type":"container-network","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-network/fd82ca25aed42e16ffc4a23779e11fe0341d9c52edd819971b9e51e362bb4a1d","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"networkName":"bridge-fork-9x6ad14f","driver":"bridge","subnets":[{"cidr":"172.20.0.0/16","gateway":"172.20.0.1"}],"scope":"local","labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F"}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.203Z","updatedAt":"2026-12-31T19:51:45.203Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3D9KAE9T2D0CT2EX1R3', 'container-image', '{"id":"01MB6TH3D9KAE9T2D0CT2EX1R3","type":"container-image","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-image/sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","tags":["portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf"],"digest":null,"repoDigests":[],"architecture":"amd64","os":"linux","sizeBytes":4096,"engineCreatedAt":"2026-12-31T19:51:45.191Z","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.321Z","updatedAt":"2026-12-31T19:51:45.321Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3E56GJ5Q4VMHQ0P984Q', 'container-exec-env', '{"id":"01MB6TH3E56GJ5Q4VMHQ0P984Q","type":"container-exec-env","key":"01MB6TH3E2GHXN0FR3015CEBPT/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3E2GHXN0FR3015CEBPT","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.345Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3E2GHXN0FR3015CEBPT', 'container-instance', '{"id":"01MB6TH3E2GHXN0FR3015CEBPT","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"5c466301fa365d49d16125e223bc93eced0d0a4bd1764328d328f083cc8a514c","containerName":"task-fork-9x6ad14f","namespace":null,"group":null,"state":"running","health":null,"exitCode":null,"imageRef":"portolan-restored:ktwnbnwt-01mb6th38zkvsf8qv4m3sh45pf","imageId":"sha256:d7a8380e84c76cb2cd63e88e0ea28ed937ca3ded7d6022fc5c0453800591409c","pid":1005,"hostname":"6e2dbd11b365","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.296Z","startedAt":"2026-12-31T19:51:45.394Z","finishedAt":null,"labels":{"portolan.fork":"01MB6TH382MNX0M6JJ9X6AD14F","portolan.image":"lab/busybox:1"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge-fork-9x6ad14f","networkId":"01MB6TH39KBBM24QQ1Q99NMHK9","addresses":["172.20.0.4"],"aliases":["task"]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH3D9KAE9T2D0CT2EX1R3","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH39KBBM24QQ1Q99NMHK9","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.345Z","updatedAt":"2026-12-31T19:51:45.403Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3Z4W8WXNJDMVSGE8JYG', 'container-volume', '{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYG","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"uploads","driver":"local","mountPoint":"/var/lib/simulated/volumes/uploads/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/uploads/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:45.892Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21B8', 'container-exec-env', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B8","type":"container-exec-env","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21B9', 'container-mount', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B9","type":"container-mount","key":"01MB6TH3ZS7S0JGPTGKBMQ21B7/container-mount//uploads","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"mountType":"volume","source":"uploads","target":"/uploads","readOnly":false,"propagation":null,"subpath":null},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21B7","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH3Z4W8WXNJDMVSGE8JYG","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21B7', 'container-instance', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21B7","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"f34e1601080eb4262adac217c163299174dc78548dbd445545df62198a879847","containerName":"front","namespace":null,"group":"shop","state":"running","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":1009,"hostname":"f34e1601080e","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":"2026-12-31T19:51:46.232Z","finishedAt":"2026-12-31T19:51:46.232Z","labels":{"com.docker.compose.project":"shop"},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":["172.17.0.6"],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"registered","name":"shop/web","description":"Café \"front\"","linkedProjects":["shop"],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:46.361Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3Z4W8WXNJDMVSGE8JYF', 'container-volume', '{"id":"01MB6TH3Z4W8WXNJDMVSGE8JYF","type":"container-volume","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-volume/gone","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"volumeName":"gone","driver":"local","mountPoint":"/var/lib/simulated/volumes/gone/_data","backingPath":null,"dataPath":"/var/lib/simulated/volumes/gone/_data","scope":"local","labels":{}},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null}],"declared":{},"origin":"registered","name":"shop/gone","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":true,"createdAt":"2026-12-31T19:51:45.892Z","updatedAt":"2026-12-31T19:51:46.156Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BD', 'container-instance', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BD","type":"container-instance","key":"01MB6TH2YFVEPE473QPTFXJWN1/container-instance/a1d8188ef833cc2fef390f350a4d5cf55a5b718ca0e5931af0b21300614d4b76","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"containerId":"a1d8188ef833cc2fef390f350a4d5cf55a5b718ca0e5931af0b21300614d4b76","containerName":"job","namespace":null,"group":null,"state":"created","health":null,"exitCode":null,"imageRef":"lab/busybox:1","imageId":"sha256:c9e7e26f2fe211250f2e0d42067f0b04ab085f376139d52f720f4abf15993426","pid":null,"hostname":"a1d8188ef833","workingDir":"/","readOnlyRoot":false,"engineCreatedAt":"2026-12-31T19:51:45.529Z","startedAt":null,"finishedAt":null,"labels":{},"restartCount":0,"restartPolicy":"no","networkAttachments":[{"networkName":"bridge","networkId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","addresses":[],"aliases":[]}]},"edges":[{"kind":"contains","peerId":"01MB6TH2YFVEPE473QPTFXJWN1","inbound":true,"coherence":null},{"kind":"contains","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TR","inbound":true,"coherence":null},{"kind":"references","peerId":"01MB6TH2ZQGMJYYPYZKTGFZ4TS","inbound":false,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BE', 'container-exec-env', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BE","type":"container-exec-env","key":"01MB6TH3ZS7S0JGPTGKBMQ21BD/container-exec-env/","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"pathDirs":["/usr/local/bin","/usr/bin","/bin"],"envVars":{"PATH":"/usr/local/bin:/usr/bin:/bin"},"shell":null,"os":"linux","architecture":"amd64","user":null,"workingDir":"/"},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BD","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BF', 'container-mount', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BF","type":"container-mount","key":"01MB6TH3ZS7S0JGPTGKBMQ21BD/container-mount//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"mountType":"bind","source":"/srv/project","target":"/app","readOnly":false,"propagation":"rprivate","subpath":null,"site":{"path":"/srv/project","isFile":false,"inode":null,"absent":false,"replaced":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BD","inbound":true,"coherence":null}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.912Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH41EJJMTMMXAW9EM21VE', 'fs-directory', '{"id":"01MB6TH41EJJMTMMXAW9EM21VE","type":"fs-directory","key":"host:here/fs-directory//srv/project","runtimeId":null,"facts":{"listed":false,"path":"/srv/project","host":"here","storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"equivalence","peerId":"01MB6TH41FW4327MHNZNDD6MW6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"registered","name":"shop/source","description":null,"linkedProjects":[],"sandboxStrategyOverride":"copy_on_write","missing":false,"createdAt":"2026-12-31T19:51:45.966Z","updatedAt":"2026-12-31T19:51:45.966Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH41FW4327MHNZNDD6MW6', 'directory', '{"id":"01MB6TH41FW4327MHNZNDD6MW6","type":"directory","key":"host:here/directory//srv/project","runtimeId":null,"facts":{"label":"/srv/project"},"edges":[],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.966Z","updatedAt":"2026-12-31T19:51:45.966Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH3ZS7S0JGPTGKBMQ21BG', 'fs-directory', '{"id":"01MB6TH3ZS7S0JGPTGKBMQ21BG","type":"fs-directory","key":"01MB6TH3ZS7S0JGPTGKBMQ21BF/fs-directory//app","runtimeId":"01MB6TH2YFVEPE473QPTFXJWN1","facts":{"listed":false,"path":"/app","host":null,"storage":{"space":"host:here","path":"/srv/project","coherence":"transparent","absent":false}},"edges":[{"kind":"contains","peerId":"01MB6TH3ZS7S0JGPTGKBMQ21BF","inbound":true,"coherence":null},{"kind":"equivalence","peerId":"01MB6TH41FW4327MHNZNDD6MW6","inbound":true,"coherence":"transparent"}],"declared":{},"origin":"discovered","name":null,"description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:45.912Z","updatedAt":"2026-12-31T19:51:45.966Z"}');
INSERT INTO public.portolan_resource VALUES ('01MB6TH42X35Q2M5J2E5G7N4FV', 'tool', '{"id":"01MB6TH42X35Q2M5J2E5G7N4FV","type":"tool","key":"01MB6TH42X35Q2M5J2E5G7N4FT","runtimeId":null,"facts":{"kind":"lsp_server","requirements":[{"command":"node","version":">=18"}]},"edges":[],"declared":{},"origin":"registered","name":"shop/lsp","description":null,"linkedProjects":[],"sandboxStrategyOverride":null,"missing":false,"createdAt":"2026-12-31T19:51:46.013Z","updatedAt":"2026-12-31T19:51:46.013Z"}');

INSERT INTO public.portolan_watch_span VALUES ('01MB6TH30JXXHA09PSE38623J4', '01MB6TH2YFVEPE473QPTFXJWN1', 1798746704914, 1798746705490, false);
INSERT INTO public.portolan_watch_span VALUES ('01MB6TH40E7F5M17HKYH2G7MXW', '01MB6TH2YFVEPE473QPTFXJWN1', 1798746705934, 1798746707387, false);
INSERT INTO public.portolan_watch_span VALUES ('01MB6TH5RW9GRGVJPC5WBAQR6E', '01MB6TH2YFVEPE473QPTFXJWN1', 1798746707740, 1798746707974, false);

SELECT pg_catalog.setval('portolan_jobs.job_queues_id_seq', 1, false);

SELECT pg_catalog.setval('portolan_jobs.jobs_id_seq1', 1, false);

SELECT pg_catalog.setval('portolan_jobs.tasks_id_seq', 3, true);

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

