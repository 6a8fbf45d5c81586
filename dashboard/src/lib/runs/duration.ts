import { DASH } from '$lib/i18n/format';
import { runList } from '$lib/messages/run-list';

export function formatDuration(duration: number | null): string {
  if (duration === null) return DASH;
  const whole = Math.round(duration);
  const [hours, minutes, seconds] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  if (hours > 0) return runList.hours({ hours, minutes });
  return minutes > 0 ? runList.minutes({ minutes, seconds }) : runList.seconds({ seconds });
}
