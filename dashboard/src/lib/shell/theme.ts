import { preference } from '$lib/preference';

export const THEMES = ['system', 'light', 'dark'] as const;

export const theme = preference('theme', THEMES, 'system');
