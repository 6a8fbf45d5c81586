import { expect, test } from 'vitest';
import { createLogTail } from '../../infra/log/table/log-tail.ts';

test('gives a value only for the very message that was appended, until it is trimmed', () => {
  const tail = createLogTail();
  const value = Buffer.from('report');
  tail.keep(7, [{ key: 'run', value, headers: {} }], new Date('2026-03-10T04:00:00.123Z'));
  const stored = { position: 7, key: 'run', appended_at: '2026-03-10T12:00:00.123+08:00' };
  expect(tail.find(stored)).toBe(value);
  expect(tail.find({ ...stored, key: 'other' })).toBeUndefined();
  expect(tail.find({ ...stored, appended_at: '2026-03-10T12:00:01+08:00' })).toBeUndefined();
  tail.forget([7]);
  expect(tail.find(stored)).toBeUndefined();
});
