import { DASH } from '$lib/i18n/format';

/** As the thresholds are written, so that it does not read as one of the rates. */
export const formatRatio = (ratio: number | null): string => (ratio === null ? DASH : ratio.toFixed(2));
