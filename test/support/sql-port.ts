import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect } from 'vitest';
import { readerOf } from '../../warehouse/analyst/results.ts';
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

const AS_THE_API_PRINTS = {
  default_format: 'JSONCompact',
  date_time_output_format: 'iso',
  output_format_json_named_tuples_as_objects: 0,
  output_format_json_quote_64bit_integers: 1,
  output_format_json_quote_decimals: 1,
};
// An engine's complaint may quote the statement as it ran, which has each way's own limits in it.
const reasonIn = (message) => message.replace(/\b(in scope|while executing)\b.*/is, '').replace(/\.$/, '');

/** The reply of POST /sql, once the SQL port has given the same rows or the same refusal. */
export async function askBothWays(service, query, token = ADMIN_TOKEN) {
  const reply = await service.as(token).call('POST', '/sql', { query });
  const port = await askPort(service.sqlUrl, query, { token, fields: AS_THE_API_PRINTS });
  expect(port.status, port.text).toBe(reply.status);
  const { error, columns, rows } = reply.body;
  if (error) {
    expect(port.text).toMatch(/^Code: \d+\. DB::Exception: .+ \([A-Z_]+\)\n$/s);
    // The port honours some settings, so it names the one that it refuses.
    expect(port.text).toContain(error.faults?.[0].code === 'SQL_SETTINGS' ? '(READONLY)' : reasonIn(error.message));
  } else {
    const { meta, data } = JSON.parse(port.text);
    const read = (row) => row.map((value, index) => readerOf(meta[index].type)(value));
    expect({ columns: meta, rows: data.map(read) }).toEqual({ columns, rows });
  }
  return reply;
}
