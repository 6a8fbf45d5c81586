import { expect, test } from 'vitest';
import { auditActions, auditGroups } from '../../dashboard/src/lib/messages/audit.ts';

const sources = import.meta.glob('../../{core,infra,people,catalog,scheduler,warehouse,ingest,budget,server}/**/*.ts', {
  eager: true,
  query: '?raw',
  import: 'default',
});

test('the audit page words every action that the server names, under a group', () => {
  const named = Object.values(sources)
    .filter((text) => /audit/i.test(text))
    .flatMap((text) => [...text.matchAll(/(?:action:|return|[?:]) '([a-z_]+\.[a-z_]+)'/g)].map((match) => match[1]));
  // The queues' actions are put together from their verbs.
  const verbs = /action: ('assign'.*);/.exec(Object.values(sources).join())[1].match(/\w+/g);
  named.push(...verbs.map((verb) => `queue.${verb}`));
  expect(named).toEqual(expect.arrayContaining(['package.publish', 'queue.unassign']));
  expect(named.filter((action) => !(action in auditActions))).toEqual([]);
  expect(new Set(Object.keys(auditActions).map((action) => action.split('.')[0]))).toEqual(
    new Set(Object.keys(auditGroups)),
  );
});
