import { DAY, HOUR } from '../../core/clock.ts';
import { toHeaders } from '../../core/report/delivery.ts';
import { importFile, publishedPackage, QUERY_HEADER } from './packages.ts';
import { PASSWORD } from './people.ts';
import { candidates, ndjson, report, send } from './reports.ts';

const AWKWARD_TITLE = 'Sample 篮球 🏀 "quoted" back\\slash\ttab\nline {x: String} \\N';

/** Made-up data for most tables, with sealed, revised and open days. Gives what `unreadMessagesOf` and checks need. */
export async function fillWithSample(service) {
  const { clock, ok } = service;
  await ok('POST', '/users', { username: 'sample-operator', role: 'operator', password: PASSWORD });
  const { token } = await ok('POST', '/tokens', { name: 'Sample worker', role: 'worker' });
  await ok('POST', '/webhooks', { name: 'Sample hook', format: 'generic', url: 'http://127.0.0.1:9/sample' });
  await ok('POST', '/sql/saved-queries', { name: 'Sample query', query: 'SELECT count() FROM task_run' });
  const daily = (text) => ({ text, period: 1 });
  const packs = [
    await publishedPackage(service, {
      name: 'Sample 样例 one',
      queries: [daily('sample 篮球'), daily('sample two')],
      accounts: [{ url: 'https://www.youtube.com/@sample_q7', period: 1 }],
    }),
    await publishedPackage(service, { name: 'Sample two', queries: [daily('sample three')] }),
  ];
  await importFile(service, packs[1], 'queries', `${QUERY_HEADER}\nsample draft,youtube,normal,7,体育,球类,篮球`);

  const lease = async () => (await ok('POST', '/worker/tasks:lease', { worker_id: 'sample', limit: 100 })).items;
  let video = 0;
  const runOf = (task, at = clock.now()) => {
    // Each run shares videos with the one before.
    const found = [4, 4, 3, 2, 1, 0].flatMap((depth, index) => candidates(video + 2 * index, 2, depth, at));
    video += 2;
    return report(task, at, { candidates: found.with(0, { ...found[0], title: AWKWARD_TITLE }) });
  };
  const runs = [];
  for (let day = 0; day < 3; day++) {
    clock.advance(DAY);
    await service.sync();
    const ofDay = (await lease()).map((task) => runOf(task));
    await send(service, ...ofDay);
    runs.push(...ofDay);
  }

  const [source] = packs[0].sources;
  const past = new Date(clock.now().getTime() - 2 * DAY - HOUR);
  await send(
    service,
    { ...runs[0], revision: 2, candidates: runs[0].candidates.slice(3) },
    report(source, past, { counts: { candidate_count: 9, asset_write_count: 3 } }),
    report(source, past, { status: 'failed', error_code: 'SAMPLE' }),
    runOf({ ...source, source_id: 'sample-unknown' }),
  );
  for (const isUndone of [false, true]) {
    const { batch_id } = await ok('POST', '/backfills?reason=Sample', ndjson([runOf(source, past)]));
    await service.sync();
    if (isUndone) await ok('POST', `/backfills/${batch_id}/undo`, { confirm: true, reason: 'Sample' });
  }
  await ok('POST', `/queries/${source.source_id}/run`);
  const [leased] = await lease();
  await service.sync();
  return { token, packs, runIds: [runs[0].run_id, leased.run_id], unread: [runOf(leased), runOf(source, past)] };
}

export const messageOf = (body, received_at) => ({
  key: body.run_id,
  value: Buffer.from(JSON.stringify(body)),
  headers: toHeaders({ origin: 'live', actor: 'sample', reason: null, batch_id: null, received_at }),
});
