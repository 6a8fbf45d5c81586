export * from './figures/counts.ts';
export * from './figures/days.ts';
export * from './figures/overview.ts';
