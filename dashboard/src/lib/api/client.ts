import { createFinalURL, createQuerySerializer, defaultPathSerializer } from 'openapi-fetch';
import type { paths as ServerPaths } from '$api-types/server';
import { goto } from '$app/navigation';
import type { Fault } from '$core/faults';
import { signInPath } from '$lib/paths';

export interface Page<Item> {
  items: Item[];
  next_page_token: string | null;
}

declare const answer: unique symbol;
/**
 * The address of a GET, or that of a POST with a space and its JSON body. It knows the type of its answer. Being a
 * string, it compares by value.
 */
export type Endpoint<Answer> = string & { readonly [answer]?: Answer };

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

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

// These read the types that `npm run api-types` generates from an OpenAPI document.
type Operation<Item, M extends Method> = Item extends Record<M, infer Found> ? Found : never;
type PathWith<Paths, M extends Method> = string &
  { [Path in keyof Paths]: Paths[Path] extends Record<M, object> ? Path : never }[keyof Paths];
type Json<Message> = Message extends { content: { 'application/json': infer Value } } ? Value : never;
type Upload<Message> =
  | (Message extends { content: { 'multipart/form-data': unknown } } ? FormData : never)
  | (Message extends { content: { 'application/x-ndjson': unknown } } ? Blob : never);
type InputOf<Op> = Op extends { parameters: infer Given; requestBody?: infer Body }
  ? Pick<Given, keyof Given & ('path' | 'query')> &
      (Op extends { requestBody: object } ? { body: Json<Body> | Upload<Body> } : { body?: Json<Body> }) &
      Pick<CallOptions, 'anonymous' | 'signal'>
  : never;
type ArgumentsOf<Op> = object extends InputOf<Op> ? [input?: InputOf<Op>] : [input: InputOf<Op>];
type AnswerOf<Op> = Op extends { responses: infer Answers }
  ? Json<Answers[keyof Answers & (200 | 201 | 202)]> | (204 extends keyof Answers ? undefined : never)
  : never;

interface CallOptions {
  /** A FormData goes as multipart, a Blob as it is, anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** Leave a 401 to the caller; by default it leads to the sign-in page. */
  anonymous?: boolean;
  headers?: Record<string, string>;
}

type Input = CallOptions & { path?: Record<string, unknown>; query?: Record<string, unknown> };

/** The calls of the API at `baseUrl`. Their paths, parameters, bodies and answers are checked against `Paths`. */
export function createApi<Paths>(baseUrl: string) {
  type Call<M extends Method> = <Path extends PathWith<Paths, M>>(
    path: Path,
    ...input: ArgumentsOf<Operation<Paths[Path], M>>
  ) => Promise<AnswerOf<Operation<Paths[Path], M>>>;

  function addressOf(template: string, { path, query = {} }: Input = {}): string {
    // An empty field of a filter means no filter.
    const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
    const serializers = { querySerializer: createQuerySerializer(), pathSerializer: defaultPathSerializer };
    return createFinalURL(template, { baseUrl, params: { path, query: given }, ...serializers });
  }

  const caller = <M extends Method>(method: M) =>
    ((template: string, input?: Input) => call(method, addressOf(template, input), input)) as Call<M>;

  return {
    get: caller('get'),
    post: caller('post'),
    put: caller('put'),
    patch: caller('patch'),
    delete: caller('delete'),

    /** The address of a GET, for a `Resource` or a download link. */
    endpoint: <Path extends PathWith<Paths, 'get'>>(
      path: Path,
      ...[input]: ArgumentsOf<Operation<Paths[Path], 'get'>>
    ): Endpoint<AnswerOf<Operation<Paths[Path], 'get'>>> => addressOf(path, input as Input),

    /** For a `Resource`: a POST that only reads, such as `/explore`. */
    postEndpoint: <Path extends PathWith<Paths, 'post'>>(
      path: Path,
      input: InputOf<Operation<Paths[Path], 'post'>>,
    ): Endpoint<AnswerOf<Operation<Paths[Path], 'post'>>> =>
      `${addressOf(path, input as Input)} ${JSON.stringify((input as Input).body)}`,

    /** A POST whose answer is a file. `onBytes` is told how much of it has arrived. */
    async postForFile<Path extends PathWith<Paths, 'post'>>(
      path: Path,
      input: InputOf<Operation<Paths[Path], 'post'>>,
      onBytes?: (received: number) => void,
    ): Promise<Blob> {
      const response = await request('post', addressOf(path, input as Input), input as Input);
      return (onBytes ? counted(response, onBytes) : response).blob();
    },
  };
}

export const api = createApi<ServerPaths>('/api/v1');

export const load = async <Answer>(endpoint: Endpoint<Answer>, signal?: AbortSignal): Promise<Answer> =>
  (await loadRecent(endpoint, 0, signal)).data;

/** Also takes an answer that the server began for somebody else within `maxAgeMs`. `ageMs` is how long it has lain ready. */
export async function loadRecent<Answer>(endpoint: Endpoint<Answer>, maxAgeMs: number, signal?: AbortSignal) {
  const headers = maxAgeMs > 0 ? { 'cache-control': `max-age=${Math.floor(maxAgeMs / 1000)}` } : undefined;
  const space = endpoint.indexOf(' ');
  const response = await (space < 0
    ? request('get', endpoint, { signal, headers })
    : request('post', endpoint.slice(0, space), { body: JSON.parse(endpoint.slice(space)), signal, headers }));
  return { data: (await answerOf(response)) as Answer, ageMs: Number(response.headers.get('answer-age-ms')) };
}

/** Throws what a GET of the address would, without reading the file that it gives. */
export async function probe(address: string): Promise<void> {
  await (await request('get', address)).body?.cancel();
}

async function call(method: Method, address: string, options?: CallOptions): Promise<unknown> {
  return answerOf(await request(method, address, options));
}

function counted({ body, headers }: Response, onBytes: (received: number) => void): Response {
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, next) {
      onBytes((received += piece.length));
      next.enqueue(piece);
    },
  });
  return new Response(body?.pipeThrough(counter), { headers });
}

const answerOf = async (response: Response): Promise<unknown> => (isJson(response) ? response.json() : undefined);

async function request(method: Method, address: string, options: CallOptions = {}): Promise<Response> {
  const { body, signal, headers, anonymous = false } = options;
  const init = { method: method.toUpperCase(), signal, ...encode(body, headers) };
  const response = await fetch(address, init).catch((error: Error) => {
    throw new ApiError(0, 'UNREACHABLE', error.message);
  });
  if (response.ok) return response;
  if (response.status === 401 && !anonymous && location.pathname !== '/sign-in') void goto(signInPath(location));
  throw await errorOf(response);
}

function encode(body: unknown, headers?: Record<string, string>): RequestInit {
  if (body === undefined || body instanceof FormData || body instanceof Blob) return { body, headers };
  return { body: JSON.stringify(body), headers: { ...headers, 'content-type': 'application/json' } };
}

const isJson = (response: Response) =>
  response.status !== 204 && response.headers.get('content-type')?.includes('application/json');

async function errorOf(response: Response): Promise<ApiError> {
  // A proxy in front of the server may answer in a shape of its own.
  const body: { error?: Partial<ApiError> } | null = await response.json().catch(() => null);
  const { code = 'HTTP_ERROR', message = `HTTP ${response.status}`, details, faults } = body?.error ?? {};
  return new ApiError(response.status, code, message, details, faults);
}
