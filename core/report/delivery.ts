import { z } from 'zod';
import { toStorableId, toStorableText } from '../text.ts';

/** How a report came. It travels beside the report, as message headers. */
export interface Delivery {
  origin: 'live' | 'backfill';
  actor: string;
  reason: string | null;
  batch_id: string | null;
  received_at: Date;
}

const text = z.string().overwrite(toStorableText);

// Anyone who can write to the topic can send headers, so a bad one falls back instead of stopping the stream.
const headersSchema = z.object({
  'crawlbook-origin': z.enum(['live', 'backfill']).catch('live'),
  'crawlbook-actor': text.min(1).catch('kafka'),
  'crawlbook-reason': text.nullable().default(null).catch(null),
  'crawlbook-batch-id': z.string().min(1).max(128).overwrite(toStorableId).nullable().default(null).catch(null),
  'crawlbook-received-at': z.iso
    .datetime({ offset: true })
    .regex(/^2[01]/)
    .nullable()
    .default(null)
    .catch(null),
});

export function toHeaders({ origin, actor, reason, batch_id, received_at }: Delivery): Record<string, string> {
  return {
    'crawlbook-origin': origin,
    'crawlbook-actor': actor,
    'crawlbook-received-at': received_at.toISOString(),
    ...(reason !== null && { 'crawlbook-reason': reason }),
    ...(batch_id !== null && { 'crawlbook-batch-id': batch_id }),
  };
}

/** A message without headers is live, received at its timestamp. */
export function deliveryOf(message: { headers: Record<string, string>; timestamp: Date }): Delivery {
  const headers = headersSchema.parse(message.headers);
  return {
    origin: headers['crawlbook-origin'],
    actor: headers['crawlbook-actor'],
    reason: headers['crawlbook-reason'],
    batch_id: headers['crawlbook-batch-id'],
    received_at: new Date(headers['crawlbook-received-at'] ?? message.timestamp),
  };
}
