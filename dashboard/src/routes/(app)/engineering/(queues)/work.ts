import type { HeldReport, HeldSelection, HeldStatus } from '$core/contracts/queues';
import { unassignedReasons } from '$lib/messages/queues';

export type QueueAction = 'assign' | 'unassign' | 'retry' | 'dismiss' | 'reopen';

export interface Work {
  action: QueueAction;
  selection: HeldSelection;
  count: number;
}

export const ACTIONS_BY_STATUS: Record<HeldStatus | 'all', QueueAction[]> = {
  open: ['assign', 'retry', 'dismiss'],
  dismissed: ['reopen'],
  resolved: ['unassign'],
  undone: [],
  all: ['assign', 'retry', 'dismiss', 'reopen', 'unassign'],
};

// Assigning a source fixes only these faults. A report that started in the future may by now lack only a source.
const MENDED_BY_A_SOURCE = [...Object.keys(unassignedReasons), 'LEASED_TO_OTHER_SOURCE', 'STARTS_IN_FUTURE'];

export const canBeAssigned = ({ reason_code }: Pick<HeldReport, 'reason_code'>): boolean =>
  MENDED_BY_A_SOURCE.includes(reason_code);

export function actionsFor(item: HeldReport): QueueAction[] {
  const applies: Partial<Record<QueueAction, boolean>> = {
    assign: canBeAssigned(item),
    retry: item.run_id !== null,
    unassign: item.assigned_source_id !== null,
  };
  return [...new Set([...ACTIONS_BY_STATUS[item.status], 'unassign' as const])].filter((one) => applies[one] ?? true);
}
