import type { HeldSelection, HeldStatus } from '$core/contracts/queues';
import type { QueueAction } from '$lib/api/engineering';

export interface Work {
  action: QueueAction;
  selection: HeldSelection;
  count: number;
}

export const ACTIONS_BY_STATUS: Record<HeldStatus | 'all', QueueAction[]> = {
  open: ['assign', 'retry', 'dismiss'],
  dismissed: ['reopen'],
  resolved: [],
  all: ['assign', 'retry', 'dismiss', 'reopen'],
};
