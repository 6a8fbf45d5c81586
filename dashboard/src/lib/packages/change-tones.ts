import type { SourceChangeKind } from '$core/contracts/versions';
import type { Tone } from '$lib/ui/tone';

export const CHANGE_TONES: Record<SourceChangeKind, Tone> = {
  added: 'good',
  edited: 'accent',
  replaced: 'warn',
  removed: 'bad',
};
