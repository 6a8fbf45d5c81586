import type { LibrarySort, LibraryVideo, NumberField } from '$core/contracts/library';
import { formatCompact, formatCount, formatTime } from '$lib/i18n/format';
import { wordFor } from '$lib/i18n/word-for';
import { common } from '$lib/messages/common';
import { availabilities } from '$lib/messages/rule-settings';
import { fieldValues } from '$lib/messages/video-fields';
import { platforms } from '$lib/messages/vocabulary';

/** `4:05` or `1:04:05`. Anything that lasts at all is at least `0:01`. */
export function formatDuration(seconds: number): string {
  const whole = seconds > 0 ? Math.max(1, Math.round(seconds)) : 0;
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, '0');
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

const SIZE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

/** To three digits, in powers of 1,000. */
export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.max(
    0,
    SIZE_UNITS.findLastIndex((_, index) => rounded >= 1000 ** index),
  );
  return `${formatCount(rounded / 1000 ** power)} ${SIZE_UNITS[power]}`;
}

export const formatViews = (count: number): string =>
  count === 1 ? fieldValues.oneView() : fieldValues.views({ text: formatCompact(count) });

export function formatNumberField(field: NumberField, value: number): string {
  if (field === 'duration_seconds') return formatDuration(value);
  if (field === 'width' || field === 'height') return `${value} px`;
  return field === 'media_bytes' ? formatBytes(value) : formatCount(value);
}

/** A field as pages show it, or null when it is unknown. */
export function fieldText(video: LibraryVideo, field: LibrarySort): string | null {
  const value = video[field];
  if (value === null) return null;
  if (typeof value === 'boolean') return value ? common.yes() : common.no();
  if (field === 'age_limit' && value === 0) return fieldValues.anyAge();
  if (typeof value === 'number') return formatNumberField(field as NumberField, value);
  if (field === 'platform') return platforms[video.platform]();
  if (field === 'availability') return wordFor(availabilities, value);
  return field === 'first_ingested_at' || field === 'published_at' ? formatTime(value) : value;
}
