import type { Command } from 'commander';
import { errorSchema } from '../../core/contracts/common.ts';
import { messageOf } from '../../core/errors.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import { isHttpUrl } from '../../infra/settings.ts';

export interface RemoteFlags {
  url?: string;
}

/** The server answered with an error. */
export class RemoteError extends StartupError {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: unknown,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

export interface Remote {
  /** `path` is under /api/v1. Bytes are sent as NDJSON, anything else as JSON. Throws unless the answer is 2xx. */
  request(method: string, path: string, body?: unknown): Promise<Response>;
  json<Answer>(method: string, path: string, body?: unknown): Promise<Answer>;
}

/** For commands that work through a running server, which holds the data folder and checks the caller's role. */
export const usesServer = (command: Command): Command =>
  command
    .option('--url <url>', 'the running server (CRAWLBOOK_URL, default http://127.0.0.1:PORT)')
    .addHelpText('after', '\nIt signs in with the bearer token in CRAWLBOOK_TOKEN, or else CRAWLBOOK_ADMIN_TOKEN.');

export function connect(flags: RemoteFlags, env = process.env): Remote {
  const url = flags.url || env.CRAWLBOOK_URL || `http://127.0.0.1:${env.PORT || 3000}`;
  const token = (env.CRAWLBOOK_TOKEN || env.CRAWLBOOK_ADMIN_TOKEN)?.trim();
  if (!isHttpUrl(url)) {
    throw new StartupError('--url (CRAWLBOOK_URL) must be like http://host:3000.');
  }
  if (!token) throw new StartupError('Set CRAWLBOOK_TOKEN to a bearer token. An admin can create one.');
  const { origin } = new URL(url);
  // A header is Latin-1, and the server reads this one back as UTF-8.
  const authorization = `Bearer ${Buffer.from(token).toString('latin1')}`;

  async function request(method: string, path: string, body?: unknown): Promise<Response> {
    const isBytes = body instanceof Uint8Array;
    const contentType = isBytes ? 'application/x-ndjson' : 'application/json';
    const reply = await fetch(`${origin}/api/v1${path}`, {
      method,
      headers: { authorization, ...(body !== undefined && { 'content-type': contentType }) },
      body: isBytes ? body : JSON.stringify(body),
    }).catch((error: Error) => {
      throw new StartupError(`Cannot reach crawlbook at ${origin}: ${messageOf(error.cause ?? error)}. Is it running?`);
    });
    if (reply.ok) return reply;
    const { error } = errorSchema.safeParse(await reply.json().catch(() => null)).data ?? {
      error: { code: 'UNEXPECTED_ANSWER', message: `${origin} answered ${reply.status} ${reply.statusText}.` },
    };
    const retryAfter = reply.headers.get('retry-after') ?? '';
    const seconds = /^\d+$/.test(retryAfter) ? Number(retryAfter) : undefined;
    throw new RemoteError(reply.status, error.code, error.message, error.details, seconds);
  }

  return {
    request,
    json: async <Answer>(method: string, path: string, body?: unknown) =>
      (await (await request(method, path, body)).json()) as Answer,
  };
}

export async function* received(body: Response['body']): AsyncGenerator<Uint8Array> {
  try {
    if (body) yield* body;
  } catch (cause) {
    throw new Error(`the server broke off (${messageOf(cause)}). Its log says why.`, { cause });
  }
}
