import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { MAX_SOURCE_CHARACTERS } from '../../core/contracts/source-drafts.ts';
import { addressIn, newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { changedFields, identityOf } from '../fields.ts';
import { valuesOf, type SourceValues, type UpdatableSource } from './existing.ts';
import { accountKeyIn, queryKeyIn, type Update } from './parse-rows.ts';
import { pendingIdentityOf } from './plan-changes.ts';
import { isResaved } from './resaved.ts';
import { ORIGIN, PERIOD, PLATFORM, PRIORITY, type Choices, type RowReader } from './row-reader.ts';

type TextField = 'query_text' | 'account_url' | 'account_name' | 'category_l1' | 'category_l2' | 'category_l3';

/** Gives a reader of the rows that name one of these sources: by its id, or else by its platform and its text. */
export function updateReader(
  sources: UpdatableSource[],
  type: SourceType,
  deleted: Set<string | undefined>,
): (row: RowReader) => Update | undefined {
  const byId = new Map(sources.map((source) => [source.source_id, source]));
  // A row with the text of a source that the file deletes adds it afresh.
  const staying = sources.filter((source) => !deleted.has(source.source_id));
  const byIdentity = new Map(staying.map((source) => [identityOf(source), source]));
  for (const source of staying) {
    if (source.draft_changes) byIdentity.set(identityOf(pendingIdentityOf(source)), source);
  }

  function findByText(row: RowReader): UpdatableSource | undefined {
    const platform = row.peek('platform', PLATFORM);
    const [text] = row.values(type === 'query' ? 'query_text' : 'account_url');
    if (!platform || !text || text.length > 2 * MAX_SOURCE_CHARACTERS.url) return undefined;
    const source_key = type === 'query' ? queryKeyOf(text) : newAccountKeyOf(addressIn(text), platform).key;
    return source_key ? byIdentity.get(identityOf({ platform, source_key })) : undefined;
  }

  return (row) => {
    const named = byId.get(row.values('source_id')[0]?.trim() ?? '');
    const source = named ?? findByText(row);
    return source && readUpdate(row, source, named !== undefined);
  };
}

/** An export shows what is in force. A cell that still says so is no edit, and leaves a pending edit as it is. */
function readUpdate(row: RowReader, source: UpdatableSource, isById: boolean): Update {
  const current = valuesOf(source);
  const inForce = { ...current, ...source.fields };

  function text(field: TextField, most = MAX_SOURCE_CHARACTERS.name): string | undefined {
    if (!row.has(field) || current[field] === undefined) return undefined;
    const known = [current[field], inForce[field], field === 'account_name' ? source.label : undefined];
    const cells = row.values(field);
    const isKnown = (cell: string) => known.some((value) => value !== undefined && isResaved(value, cell));
    return cells.length > 0 && cells.every(isKnown) ? undefined : row.text(field, most);
  }

  function choice<Value>(field: 'platform' | 'priority' | 'schedule_period' | 'origin', choices: Choices<Value>) {
    if (!row.has(field) || current[field] === undefined) return undefined;
    if (choices.whenBlank !== undefined && row.values(field).length === 0) return undefined;
    const value = row.choice(field, choices);
    return value === inForce[field] ? undefined : value;
  }

  // Without an id, the text is how the row found its source. Another spelling of it must not replace that source.
  const pasted = isById ? text('account_url', MAX_SOURCE_CHARACTERS.url) : undefined;
  const period = choice('schedule_period', PERIOD);
  const after = changedFields<SourceValues>(current, {
    query_text: isById ? text('query_text', MAX_SOURCE_CHARACTERS.query) : undefined,
    account_url: pasted && addressIn(pasted),
    account_name: text('account_name')?.trim(),
    platform: isById ? choice('platform', PLATFORM) : undefined,
    priority: choice('priority', PRIORITY),
    schedule_period: period === DELETING_PERIOD ? undefined : period,
    category_l1: text('category_l1')?.trim(),
    category_l2: text('category_l2')?.trim(),
    category_l3: text('category_l3')?.trim(),
    origin: choice('origin', ORIGIN),
  });
  const before = Object.fromEntries(Object.keys(after).map((field) => [field, current[field as keyof SourceValues]]));
  const update: Update = { action: 'update', source_id: source.source_id, is_by_id: isById, before, after };
  if (after.query_text ?? after.account_url ?? after.platform) {
    const { query_text = '', account_url, platform } = { ...current, ...after };
    const source_key = account_url ? accountKeyIn(row, account_url, platform) : queryKeyIn(row, query_text);
    if (source_key) {
      update.identity = { platform, source_key };
      update.moves_from = identityOf(pendingIdentityOf(source));
    }
  }
  return update;
}
