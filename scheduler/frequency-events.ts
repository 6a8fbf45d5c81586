import { z } from 'zod';
import { requirePackage } from '../catalog/packages/require-package.ts';
import { idText } from '../core/contracts/common.ts';
import type { FrequencyEvent, FrequencyEventQuery } from '../core/contracts/frequency-events.ts';
import { spanOf } from '../core/day-span.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import { anyCasePattern } from '../infra/postgres/any-case.ts';
import type { Database } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';

const LIST_EVENTS = statement('postgres', 'scheduler/list-frequency-events');

const sortKey = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), idText]);

/** Newest first. */
export async function listFrequencyEvents(
  db: Database,
  packageId: string,
  { page_size, page_token, keyword, platform, from, to, reason, reason_code, source_id }: FrequencyEventQuery,
): Promise<Page<FrequencyEvent>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, sortKey);
  const [time, id] = after ? [new Date(after[0]), after[1]] : [null, null];
  const span = spanOf({ from, to });
  const filters = [keyword && anyCasePattern(keyword), platform, ...span, reason_code ?? reason, source_id].map(
    (filter) => filter ?? null,
  );
  const rows = await db.query<FrequencyEvent>(LIST_EVENTS, [packageId, time, id, page_size + 1, ...filters]);
  return toPage(rows, page_size, (event) => [Date.parse(event.created_at), event.frequency_event_id]);
}
