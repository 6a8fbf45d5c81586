import { randomUUID } from 'node:crypto';

export const QUERY_HEADER = 'query_text,platform,priority,schedule_period,category_l1,category_l2,category_l3';
export const ACCOUNT_HEADER =
  'account_url,account_name,platform,priority,schedule_period,category_l1,category_l2,category_l3';

export function upload(content, fields = {}, fileName = 'list.csv') {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append('file', new Blob([content]), fileName);
  return form;
}

export async function draftPackage(service, name = `Package ${randomUUID()}`) {
  const { package_id } = await service.ok('POST', '/strategy-packages', { name, owner: 'ops', description: 'A test' });
  return { id: package_id, name, path: `/strategy-packages/${package_id}` };
}

/** Validates and commits a file. `kind` is `queries` or `accounts`. */
export async function importFile(service, pack, kind, content) {
  const { batch_id } = await service.ok('POST', `${pack.path}/${kind}:validate-import`, upload(content));
  return service.ok('POST', `${pack.path}/${kind}:import`, { batch_id, idempotency_key: randomUUID() });
}

const settingsOf = ({ platform = 'youtube', priority = 'normal', period = 7, categories = ['体育', '球类', '篮球'] }) =>
  [platform, priority, period, ...categories].join(',');

/**
 * Publishes Queries (`{ text, period?, platform?, priority?, categories? }`, or just the text) and accounts
 * (`{ url, name?, … }`). `sources` has them as the API lists them, in the order given, Queries first.
 */
export async function publishedPackage(service, { name, queries = [], accounts = [], rules }) {
  const pack = await draftPackage(service, name);
  if (rules) await service.ok('PATCH', pack.path, { rules });
  const rows = queries.map((query) => (typeof query === 'string' ? { text: query } : query));
  const queryLines = rows.map((row) => `${row.text},${settingsOf(row)}`);
  const accountLines = accounts.map((row) => `${row.url},${row.name ?? 'An account'},${settingsOf(row)}`);
  if (rows.length > 0) await importFile(service, pack, 'queries', [QUERY_HEADER, ...queryLines].join('\n'));
  if (accounts.length > 0) await importFile(service, pack, 'accounts', [ACCOUNT_HEADER, ...accountLines].join('\n'));
  await service.ok('POST', `${pack.path}/publish`, { confirm: true });

  const listed = [...(await service.list(`${pack.path}/queries`)), ...(await service.list(`${pack.path}/accounts`))];
  const sources = [
    ...rows.map(({ text, platform = 'youtube' }) =>
      listed.find((source) => source.query_text === text && source.platform === platform),
    ),
    ...accounts.map(({ url }) => listed.find((source) => source.account_url === url)),
  ];
  return { ...pack, sources };
}
