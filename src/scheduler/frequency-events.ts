import { z } from 'zod';
import { requirePackage } from '../catalog/packages/require-package.ts';
import { idText } from '../core/contracts/common.ts';
import type { FrequencyEvent } from '../core/contracts/frequency-events.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../core/page-token.ts';
import type { Database } from '../storage/database.ts';
import { statement } from '../storage/sql-files.ts';

const LIST_EVENTS = statement('postgres', 'scheduler/list-frequency-events');

const sortKey = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), idText]);

/** Newest first. */
export async function listFrequencyEvents(
  db: Database,
  packageId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<FrequencyEvent>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, sortKey);
  const [time, id] = after ? [new Date(after[0]), after[1]] : [null, null];
  const rows = await db.query<FrequencyEvent>(LIST_EVENTS, [packageId, time, id, page_size + 1]);
  return toPage(rows, page_size, (event) => [Date.parse(event.created_at), event.frequency_event_id]);
}
