import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createNamedMutex } from '../../infra/queues.ts';

test('giving up ends a wait, but work that has begun keeps its turn until it ends', async () => {
  const mutex = createNamedMutex();
  const client = new AbortController();
  const events = [];
  const first = mutex('a', () => setImmediate());
  const running = mutex(
    'a',
    async () => (client.abort('left'), await setImmediate(), events.push('running')),
    client.signal,
  );
  const waiting = mutex('a', async () => events.push('waiting'), client.signal);
  const last = mutex('a', async () => events.push('last'));
  await expect(waiting).rejects.toBe('left');
  await Promise.all([first, running, last]);
  expect(events).toEqual(['running', 'last']);
  expect(await mutex('a', async () => 'no wait', client.signal)).toBe('no wait');
});

test('work that waited runs in the async context of its own caller', async () => {
  const mutex = createNamedMutex();
  const caller = new AsyncLocalStorage();
  const results = ['one', 'two'].map((name) => caller.run(name, () => mutex('a', async () => caller.getStore())));
  expect(await Promise.all(results)).toEqual(['one', 'two']);
});
