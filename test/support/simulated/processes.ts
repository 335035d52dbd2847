// A simulated engine's logs and execs, whose replies are streams. No process runs.
import type { ServerResponse } from 'node:http';
import { framed } from './frames.js';
import { newEngineId, refuse, type LogRecord, type World } from './world.js';

function formatTime(timeUs: number) {
  return `${new Date(Math.floor(timeUs / 1000)).toISOString().slice(0, -1)}${String(timeUs % 1000).padStart(3, '0')}000Z`;
}

export class Processes {
  /** The log streams that are following. */
  readonly followers = new Set<ServerResponse>();
  readonly #execs = new Map<string, { Cmd: string[]; ExitCode?: number }>();

  constructor(readonly world: World) {}

  /** False for another route. */
  answer(line: string, query: URLSearchParams, body: string, response: ServerResponse) {
    const [, ref, action] = /^\w+ \/(?:containers|exec)\/([^/]+)\/(\w+)$/.exec(line) ?? [];
    const exec = this.#execs.get(ref);
    if (action === 'logs') this.#sendLog(this.world.container(ref), query, response);
    else if (action === 'exec') {
      if (this.world.container(ref).state.Status !== 'running')
        refuse(409, `container ${ref} is not running`);
      const Id = newEngineId();
      this.#execs.set(Id, JSON.parse(body));
      response.writeHead(201).end(JSON.stringify({ Id }));
    } else if (exec && action === 'start') {
      // Every image has only `echo`.
      const [program, ...args] = exec.Cmd;
      exec.ExitCode = program === 'echo' ? 0 : 127;
      response.end(
        program === 'echo'
          ? framed(Buffer.from(`${args.join(' ')}\n`))
          : framed(Buffer.from(`${program}: not found\n`), 2),
      );
    } else if (exec) response.end(JSON.stringify({ Running: false, ExitCode: exec.ExitCode }));
    else return false;
    return true;
  }

  /** As on Docker, `tail` applies first, and `since` only up to the first record that passes it. */
  #sendLog(container, query: URLSearchParams, response: ServerResponse) {
    const { world } = this;
    const log: LogRecord[] = container.log;
    if (container.hostConfig.LogConfig?.Type === 'syslog')
      refuse(501, 'configured logging driver does not support reading');
    let next = query.has('tail') ? Math.max(0, log.length - Number(query.get('tail'))) : 0;
    let sinceUs = Math.round(Number(query.get('since')) * 1e6);
    const send = () => {
      const records = log.slice(next, (next = log.length)).flatMap(({ timeUs, stream, bytes }) => {
        if (timeUs < sinceUs) return [];
        sinceUs = 0;
        const record = Buffer.concat([Buffer.from(`${formatTime(timeUs)} `), bytes]);
        return container.config.Tty ? record : framed(record, stream);
      });
      if (records.length > 0 && !response.writableEnded) response.write(Buffer.concat(records));
    };
    response.writeHead(200).flushHeaders();
    send();
    if (query.get('follow') !== 'true' || !container.state.Pid) return void response.end();
    const onEvent = ({ Action, Actor }) => Action === 'die' && Actor.ID === container.id && response.end();
    world.on('log', send).on('event', onEvent);
    this.followers.add(response);
    response.on('close', () => {
      world.off('log', send).off('event', onEvent);
      this.followers.delete(response);
    });
  }
}
