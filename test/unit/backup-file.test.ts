import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkBackup, newHeader, readBackup, writeBackup } from '../../server/backup/format.ts';

const seed = Number(process.env.TEST_SEED ?? 20260310);
const header = newHeader(new Date(0));
const whole = readFileSync(new URL('../fixtures/stored/sample-0.1.0.backup', import.meta.url));
const check = (bytes) => checkBackup(Readable.from([bytes]));
const codeOf = (bytes) =>
  check(bytes).then(
    () => 'accepted',
    ({ code }) => code,
  );

async function backupOf(blocks, given = header) {
  const parts = [];
  await writeBackup(
    given,
    async (bytes) => void parts.push(bytes),
    async ({ write }) => {
      for (const block of blocks) await write(block);
    },
  );
  return parts;
}

const schemas = (...more) => [
  { kind: 'store', store: 'postgres', migrations: ['0001_log', ...more] },
  { kind: 'store', store: 'clickhouse', migrations: ['0001_facts'] },
];

test('a backup that is cut anywhere is refused', async () => {
  const cut = async (length) => void expect(await codeOf(whole.subarray(0, length))).toBe('BACKUP_DAMAGED');
  await fc.assert(fc.asyncProperty(fc.nat(whole.length - 1), cut), { seed, numRuns: 20 });
  await cut(whole.length - 1);
  // Between two blocks, what is left is still good gzip.
  expect(await codeOf(Buffer.concat((await backupOf(schemas())).slice(0, -1)))).toBe('BACKUP_DAMAGED');
});

test('a change to any byte of its text is refused, even under a good gzip checksum', async () => {
  const text = gunzipSync(whole);
  const changeAt = async (at) => {
    const changed = Buffer.from(text);
    changed[at] ^= 1;
    expect(await codeOf(gzipSync(changed, { level: 0 }))).toMatch(/^(BACKUP_DAMAGED|NOT_A_BACKUP)$/);
  };
  await fc.assert(fc.asyncProperty(fc.nat(text.length - 1), changeAt), { seed, numRuns: 20 });
  expect(await codeOf(gzipSync(text))).toBe('accepted');
  expect(await codeOf(Buffer.concat([whole, whole]))).toBe('BACKUP_DAMAGED');
});

test('other files, newer formats and newer schemas are each told apart', async () => {
  expect(await codeOf(Buffer.from('PGDMP and so on'))).toBe('NOT_A_BACKUP');
  expect(await codeOf(gzipSync('{"some":"json"}\n'))).toBe('NOT_A_BACKUP');
  expect(await codeOf(gzipSync(Buffer.alloc(8_000_000, 'x')))).toBe('NOT_A_BACKUP');
  const newer = [await backupOf([], { ...header, format_version: 2 }), await backupOf(schemas('9999_future'))];
  for (const parts of newer) expect(await codeOf(Buffer.concat(parts))).toBe('DATA_FROM_NEWER_VERSION');
  expect(await codeOf(Buffer.concat(await backupOf(schemas().slice(1))))).toBe('BACKUP_DAMAGED');
  const escape = { kind: 'sampler_file', name: '../elsewhere', body: Buffer.from('x') };
  expect(await codeOf(Buffer.concat(await backupOf([...schemas(), escape])))).toBe('BACKUP_DAMAGED');
});

test('work that holds others up does not wait for a slow receiver, which still gets all in order', async () => {
  const blocks = ['a', 'b', 'c'].map((name) => ({ kind: 'sampler_file', name, body: Buffer.from(`${name}\n\0`) }));
  const parts = [];
  let gate = Promise.resolve();
  await writeBackup(
    header,
    (bytes) => gate.then(() => void parts.push(bytes)),
    async ({ write, withoutWaiting }) => {
      await withoutWaiting(async () => {
        let open;
        gate = new Promise((resolve) => (open = resolve));
        for (const block of blocks.slice(0, 2)) await write(block);
        expect(parts).toHaveLength(1);
        open();
      });
      await write(blocks[2]);
    },
  );
  const read = [];
  for await (const block of (await readBackup(Readable.from(parts))).blocks) read.push(block);
  expect(read).toEqual(blocks);
});
