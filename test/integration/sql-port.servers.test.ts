// The two things that the SQL port encodes by itself, held against ClickHouse's own HTTP interface.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { toNativeBlocks } from '../../infra/clickhouse/native-blocks.ts';
import { fromFrames, toFrames } from '../../server/sql-port/frames.ts';
import { askPort } from '../support/sql-port.ts';

const { origin, username, password } = new URL(process.env.TEST_CLICKHOUSE_URL);
const user = { user: decodeURIComponent(username) || 'default', password: decodeURIComponent(password) };
const ask = async (body, fields) =>
  (await askPort(origin, body, { token: null, fields: { ...user, ...fields } })).bytes;

test('frames of any length have its checksums', async () => {
  // Every branch of the hash, and more than one frame.
  for (const length of [...Array.from({ length: 60 }, (_, index) => 1 + index * (index < 30 ? 1 : 7)), 100_000]) {
    const text = createHash('shake128', { outputLength: length }).update('').digest('hex');
    const query = await toFrames(Buffer.from(`SELECT unhex('${text}') FORMAT RawBLOB`));
    const answer = await ask(query, { compress: 1, decompress: 1, network_compression_method: 'LZ4' });
    expect(fromFrames(answer, { maxOutputLength: length }).toString('hex')).toBe(text);
  }
});

test.each([54405, 54460])('Native blocks are its own at revision %i', async (revision) => {
  const query = `SELECT number AS "数", toLowCardinality(toString(number % 3)) AS few, [few, NULL] AS list, NULL AS gap,
      toDateTime(number, 'Asia/Singapore') AS time, map('k', (number, 'a')) AS nested, toDecimal64(number, 2) AS exact
    FROM numbers(500) SETTINGS max_block_size = 200`;
  const { meta } = JSON.parse(await ask(query, { default_format: 'JSONCompact' }));
  const blocks = toNativeBlocks(await ask(query, { default_format: 'Buffers' }), meta, revision);
  const own = await ask(query, { default_format: 'Native', client_protocol_version: revision });
  expect(blocks.toString('hex')).toBe(own.toString('hex'));
});
