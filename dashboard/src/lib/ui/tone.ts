export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export const toneStyle = (tone: Tone): string =>
  tone === 'neutral'
    ? 'color: var(--muted); background: var(--subtle)'
    : `color: var(--${tone}); background: var(--${tone}-soft)`;
