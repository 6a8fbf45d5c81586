import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { ADMIN_TOKEN } from './client.ts';

/** Unlike `fetch`, it adds no header and unpacks no answer. Without a body it is a GET. */
export async function askPort(url, body, { fields = {}, headers = {}, token = ADMIN_TOKEN, path = '/', signal } = {}) {
  const query = String(new URLSearchParams(fields));
  const sent = request(`${url}${path}${query && `?${query}`}`, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { ...(token && { 'X-ClickHouse-Key': token }), ...headers },
    signal,
  });
  const [reply] = await once(sent.end(body), 'response');
  const bytes = await buffer(reply);
  return { status: reply.statusCode, headers: reply.headers, bytes, text: String(bytes) };
}
