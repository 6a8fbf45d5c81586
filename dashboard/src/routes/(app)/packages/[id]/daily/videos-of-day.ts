import { packagePath } from '$lib/paths';

export const videosOfDayPath = (packageId: string, day: string): string =>
  `${packagePath(packageId, 'videos')}?from=${day}&to=${day}`;
