import type { KafkaMessage } from 'kafkajs';
import { batchesOf } from '../../batches.ts';

/** One partition's share of a fetch, or a piece of that. */
export interface Share {
  partition: number;
  messages: KafkaMessage[];
  fetchedFrom: number;
  /** It may be that of a transaction marker. */
  lastOffset: number;
  /** The consumer has since been sent elsewhere in the partition. */
  isStale: () => boolean;
  /** Has the consumer go on after this offset. */
  resolve: (offset: string) => void;
}

/** Cuts shares into what one handler call takes. The pieces of a share cover its offsets without a hole. */
export function servingsOf(shares: Share[], limits: { bytes: number; items: number }): Share[][] {
  const all = shares.flatMap((share) => share.messages.map((message) => ({ share, message })));
  const latestPieces = new Map<Share, Share>();
  return [...batchesOf(all, ({ message }) => message.value?.length ?? 0, limits)].map((batch) => {
    const pieces = new Map<Share, Share>();
    for (const { share, message } of batch) {
      let piece = pieces.get(share);
      if (!piece) {
        const before = latestPieces.get(share);
        piece = { ...share, messages: [], fetchedFrom: before ? before.lastOffset + 1 : share.fetchedFrom };
        pieces.set(share, piece);
        latestPieces.set(share, piece);
      }
      piece.messages.push(message);
      piece.lastOffset = message === share.messages.at(-1) ? share.lastOffset : Number(message.offset);
    }
    return [...pieces.values()];
  });
}
