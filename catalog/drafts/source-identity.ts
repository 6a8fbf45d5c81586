import { newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { MAX_SOURCE_CHARACTERS, type SourceFields } from '../../core/contracts/source-drafts.ts';
import { AppError } from '../../core/errors.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { invalidField } from '../invalid-field.ts';
import { MAX_KEY_BYTES, type SourceIdentity } from '../sources/new-source.ts';
import type { SourceList } from '../sources/read-sources.ts';

const FIND_EQUAL_SOURCE = statement('postgres', 'catalog/find-equal-source');

export function sourceKeyOf({ query_text = '', account_url, platform }: SourceFields): string {
  if (account_url !== undefined) {
    const { key, refusal } = newAccountKeyOf(account_url, platform);
    if (refusal) throw invalidField('account_url', refusal.code, refusal.reason);
    return key;
  }
  const key = queryKeyOf(query_text);
  if (key === '') throw invalidField('query_text', 'REQUIRED', 'Must not be blank');
  if (Buffer.byteLength(key) > MAX_KEY_BYTES) {
    throw invalidField('query_text', 'TOO_LONG', `Longer than ${MAX_KEY_BYTES} bytes once normalized`, {
      max: MAX_SOURCE_CHARACTERS.query,
    });
  }
  return key;
}

/**
 * A pending edit only has to be unique after the next publish, so it may take the text that another source is giving
 * up. A draft source is stored at once, and has to be unique now as well.
 */
export async function refuseDuplicate(
  db: Queryable,
  { package_id, source_type }: SourceList,
  { platform, source_key }: SourceIdentity,
  edited?: { source_id: string; status: 'draft' | 'published' },
): Promise<void> {
  const parameters = [
    package_id,
    source_type,
    platform,
    source_key,
    edited?.source_id ?? null,
    edited?.status !== 'published',
  ];
  const [equal] = await db.query<{ source_id: string; label: string }>(FIND_EQUAL_SOURCE, parameters);
  if (!equal) return;
  const message = `The package or its draft already has this ${source_type} on ${platform}: ${equal.label} (${equal.source_id}).`;
  throw new AppError('conflict', 'DUPLICATE_SOURCE', message, { source_id: equal.source_id });
}
