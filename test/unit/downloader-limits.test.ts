import { describe, expect, it } from 'vitest';
import { createHostLimiter } from '../../sampler/downloader/host-limiter.ts';
import { createSlots } from '../../sampler/downloader/slots.ts';

describe('the host limiter', () => {
  function limiter(maxHosts?) {
    let now = 0;
    const take = createHostLimiter({ burst: 2, perMinute: 6 }, { now: () => new Date(now) }, maxHosts);
    /** How long the host must wait, when it asks at this second. */
    return (second, host = 'a.test') => {
      now = second * 1000;
      try {
        take(host);
        return 0;
      } catch (error) {
        return error.retryAfterSeconds;
      }
    };
  }

  it('allows a burst, then names the wait, which refusals do not lengthen', () => {
    const wait = limiter();
    expect([0, 0, 0, 5, 10, 10].map((second) => wait(second))).toEqual([0, 0, 10, 5, 0, 10]);
  });

  it('saves up no more than a burst', () => {
    const wait = limiter();
    expect([0, 999, 999, 999].map((second) => wait(second))).toEqual([0, 0, 0, 10]);
  });

  it('forgets the host that was idle longest', () => {
    const wait = limiter(2);
    expect([...'aabbacab'].map((host) => wait(0, host))).toEqual([0, 0, 0, 0, 10, 0, 10, 0]);
  });
});

describe('slots', () => {
  it('passes a slot on in order, also after a failure', async () => {
    const inSlot = createSlots(1);
    const events = [];
    const job = (name) => async () => {
      events.push(`start ${name}`);
      await new Promise(setImmediate);
      events.push(`end ${name}`);
      throw new Error(name);
    };
    await Promise.allSettled([...'abc'].map((name) => inSlot(job(name))));
    expect(events).toEqual(['start a', 'end a', 'start b', 'end b', 'start c', 'end c']);
  });

  it('lets an urgent job go first among those that wait', async () => {
    const inSlot = createSlots(1);
    const order = [];
    await Promise.all([...'abc'].map((name) => inSlot(async () => order.push(name), { isUrgent: name === 'c' })));
    expect(order).toEqual(['a', 'c', 'b']);
  });

  it('turns away a job that waited too long, and loses no slot by it', async () => {
    const inSlot = createSlots(1, 1);
    let finish;
    const first = inSlot(() => new Promise((resolve) => (finish = resolve)));
    await expect(inSlot(async () => 'late')).rejects.toMatchObject({ status: 429, retryAfterSeconds: 5 });
    finish();
    await first;
    expect(await inSlot(async () => 'next')).toBe('next');
  });
});
