import { goto } from '$app/navigation';
import type { Fault } from '$core/faults';
import { signInPath } from '$lib/paths';

let prefix = '/api/v1';

/** For an app whose API lies elsewhere. */
export function setApiPrefix(path: string): void {
  prefix = path;
}

export interface Page<Item> {
  items: Item[];
  next_page_token: string | null;
}

type Query = Record<string, string | number | boolean | null | undefined>;

declare const answer: unique symbol;
/** A path under the API's prefix that knows the type of its answer. Being a string, it compares by value. */
export type Endpoint<Answer> = string & { readonly [answer]?: Answer };

export function endpoint<Answer>(path: string, query: Query = {}): Endpoint<Answer> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export class ApiError extends Error {
  constructor(
    /** 0 when the server did not answer. */
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: unknown,
    readonly faults: Fault[] = [],
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof ApiError && error.status === status;

interface CallOptions {
  /** A FormData goes as multipart, a Blob as it is, anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** Leave a 401 to the caller; by default it leads to the sign-in page. */
  anonymous?: boolean;
}

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export async function call<Answer = void>(
  method: Method,
  path: Endpoint<Answer>,
  options?: CallOptions,
): Promise<Answer> {
  const response = await request(method, path, options);
  return (isJson(response) ? await response.json() : undefined) as Answer;
}

/** A call whose answer need not be JSON. */
export async function request(
  method: Method,
  path: string,
  { body, signal, anonymous = false }: CallOptions = {},
): Promise<Response> {
  const response = await fetch(`${prefix}${path}`, { method, signal, ...encode(body) }).catch((error: Error) => {
    throw new ApiError(0, 'UNREACHABLE', error.message);
  });
  if (response.ok) return response;
  if (response.status === 401 && !anonymous && location.pathname !== '/sign-in') void goto(signInPath(location));
  throw await errorOf(response);
}

function encode(body: unknown): RequestInit {
  if (body === undefined || body instanceof FormData || body instanceof Blob) return { body };
  return { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
}

const isJson = (response: Response) =>
  response.status !== 204 && response.headers.get('content-type')?.includes('application/json');

async function errorOf(response: Response): Promise<ApiError> {
  // A proxy in front of the server may answer in a shape of its own.
  const body: { error?: Partial<ApiError> } | null = await response.json().catch(() => null);
  const { code = 'HTTP_ERROR', message = `HTTP ${response.status}`, details, faults } = body?.error ?? {};
  return new ApiError(response.status, code, message, details, faults);
}
