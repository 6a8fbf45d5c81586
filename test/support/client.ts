export const ADMIN_TOKEN = 'test-admin-token-0123456789';

/** Calls the API over HTTP. Text and bytes are sent as NDJSON, a FormData as multipart, anything else as JSON. */
export function createClient(url, token) {
  async function call(method, path, body, extraHeaders = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const isJson = body !== undefined && !isRaw && !(body instanceof FormData);
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(isRaw && { 'content-type': 'application/x-ndjson' }),
      ...(isJson && { 'content-type': 'application/json' }),
      ...extraHeaders,
    };
    const reply = await fetch(`${url}/api/v1${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body });
    const bytes = Buffer.from(await reply.arrayBuffer());
    const hasJson = reply.headers.get('content-type')?.includes('application/json') && bytes.length > 0;
    return { status: reply.status, headers: reply.headers, bytes, body: hasJson ? JSON.parse(bytes) : undefined };
  }

  /** The answer's body; any status but 2xx fails the test. */
  async function ok(method, path, body) {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${reply.bytes}`);
    return reply.body;
  }

  /** Every item of every page. */
  async function list(path) {
    const items = [];
    for (let next = ''; next !== null;) {
      const page = await ok('GET', next ? `${path}${path.includes('?') ? '&' : '?'}page_token=${next}` : path);
      items.push(...page.items);
      next = page.next_page_token;
    }
    return items;
  }

  return { call, ok, list, get: (path) => ok('GET', path), sync: () => ok('POST', '/system/sync') };
}
