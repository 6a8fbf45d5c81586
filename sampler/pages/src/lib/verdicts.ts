import type { Verdict } from '$contracts/judgement';
import type { Tone } from '$lib/ui/tone';
import { verdicts } from './messages/vocabulary';

export const VERDICTS = ['csr', 'partial', 'ssr', 'unknown'] as const satisfies Verdict[];

export const VERDICT_TONES: Record<Verdict, Tone> = { csr: 'accent', partial: 'warn', ssr: 'good', unknown: 'neutral' };

export const VERDICT_COLORS: Record<Verdict, string> = {
  csr: 'var(--series-0)',
  partial: 'var(--series-2)',
  ssr: 'var(--series-1)',
  unknown: 'var(--series-other)',
};

/** With its code, which is what the scheduler and the docs call it. */
export const verdictName = (verdict: Verdict): string => `${verdict} · ${verdicts[verdict]()}`;
