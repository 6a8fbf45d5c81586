import type { Contents } from '../../backup/contents.ts';
import { STORES } from '../../backup/format.ts';

const TITLES = { postgres: 'Postgres', clickhouse: 'ClickHouse', sampler: 'Sampler' };

const line = (title: string, count: number, what: string) =>
  `  ${title.padEnd(10)} ${count.toLocaleString('en').padStart(13)} ${what}`;

export function describeContents({ crawlbook_version, created_at, stores, messages }: Contents): string {
  return [
    `Made at ${created_at} by crawlbook ${crawlbook_version}:`,
    ...STORES.flatMap((name) => {
      const store = stores[name];
      return store ? line(TITLES[name], store.rows, `rows, at migration ${store.migrations.at(-1)}`) : [];
    }),
    ...(messages > 0 ? [line('Kafka', messages, 'unread messages')] : []),
  ].join('\n');
}
