import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../core/clock.ts';
import { applyReports } from '../../scheduler/apply-reports.ts';
import { publishedPackage } from '../support/packages.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const { clock } = service;
const { lease, yielding, failure, record } = schedulingOf(service);

// The model shares no code with the scheduler.
const SLOWER = { 1: 3, 3: 5, 5: 7, 7: 14, 14: 30, 30: 30 };
const FASTER = { 1: 1, 3: 1, 5: 3, 7: 5, 14: 7, 30: 14 };
const LEASE = 10 * MINUTE;

class ModelSource {
  lowYieldRuns = 0;
  attempt = 1;
  changes = [];

  constructor(period, now) {
    Object.assign(this, { period, slot: now, dueAt: now });
  }

  succeed(count, now) {
    const period = count < 5 ? SLOWER[this.period] : count > 20 ? FASTER[this.period] : this.period;
    if (period !== this.period) this.changes.unshift([this.period, period, now]);
    this.period = period;
    this.lowYieldRuns = count < 5 ? this.lowYieldRuns + 1 : 0;
    this.awaitNextSlot(now);
  }

  fail(now) {
    if (this.attempt === 4) this.awaitNextSlot(now);
    else this.dueAt = now + [1, 2, 4][this.attempt++ - 1] * MINUTE;
  }

  awaitNextSlot(now) {
    while (this.slot <= now) this.slot += this.period * DAY;
    this.dueAt = this.slot;
    this.attempt = 1;
  }
}

function seededPick(seed) {
  let state = seed;
  return (choices) => choices[(state = (state * 48_271) % 2_147_483_647) % choices.length];
}

test('a year of yields, failures, lost workers and outages goes as a model of the rules says', async () => {
  const pick = seededPick(20_260_310);
  const now = () => clock.now().getTime();
  const queries = [1, 3, 5, 7, 14, 30, 1, 3, 5, 7, 14, 30].map((period, index) => ({ text: `query ${index}`, period }));
  const pack = await publishedPackage(service, { queries });
  const model = new Map(pack.sources.map((row) => [row.source_id, new ModelSource(row.schedule_period, now())]));
  const seen = { tasks: 0, lastAttempts: 0 };

  for (const end = now() + 365 * DAY; now() < end;) {
    const due = [...model].filter(([, source]) => source.dueAt <= now());
    const tasks = new Map((await lease()).map((task) => [task.source_id, task]));
    expect(new Map([...tasks].map(([id, task]) => [id, [task.attempt, Date.parse(task.scheduled_at)]]))).toEqual(
      new Map(due.map(([id, source]) => [id, [source.attempt, source.slot]])),
    );

    const reports = due.flatMap(([id, source]) => {
      seen.tasks += Number(source.attempt === 1);
      seen.lastAttempts += Number(source.attempt === 4);
      const outcome = pick(source.attempt === 1 ? [0, 4, 5, 20, 21, 90, 'fail', 'vanish'] : [0, 21, 'fail', 'vanish']);
      if (outcome === 'vanish') source.fail(now() + LEASE);
      else if (outcome === 'fail') source.fail(now());
      else source.succeed(outcome, now());
      if (outcome === 'vanish') return [];
      const sent = record(outcome === 'fail' ? failure(tasks.get(id)) : yielding(tasks.get(id), outcome));
      return pick([[sent], [sent], [sent, sent]]);
    });
    // Straight to the scheduler's reader: through the log, the warehouse would fold a year of days as well.
    await applyReports(service.context, reports);
    clock.advance(pick([12 * MINUTE, 5 * HOUR, 17 * HOUR, DAY, DAY, DAY, 2 * DAY, 9 * DAY]));
  }

  const events = await service.list(`${pack.path}/frequency-events?page_size=1000`);
  for (const { source_id, schedule_period, consecutive_low_yield_runs } of await service.list(`${pack.path}/queries`)) {
    const { period, lowYieldRuns, changes } = model.get(source_id);
    expect([schedule_period, consecutive_low_yield_runs]).toEqual([period, lowYieldRuns]);
    expect(
      events
        .filter((event) => event.source_id === source_id)
        .map((event) => [event.old_schedule_period, event.new_schedule_period, Date.parse(event.created_at)]),
    ).toEqual(changes);
  }
  // The seed must reach every step of the ladder, both ways, and the last retry.
  expect(new Set(events.map((event) => `${event.old_schedule_period}>${event.new_schedule_period}`)).size).toBe(10);
  expect(seen.tasks).toBeGreaterThan(200);
  expect(seen.lastAttempts).toBeGreaterThan(0);
});
