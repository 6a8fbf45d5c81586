import type { Backfill } from '$core/contracts/backfills';
import { formatTime } from '$lib/i18n/format';

export const batchName = ({ file_name, reason, created_at }: Backfill): string =>
  [file_name, reason, formatTime(created_at)].filter(Boolean).join(' · ');
