import type { RevertRequest, RevertResult } from '$core/contracts/frequency-events';
import type { PlatformChange, PlatformStatus } from '$core/contracts/platforms';
import type { Platform } from '$core/vocabulary';
import { call, endpoint, type Page } from './client';

export const platformList = () => endpoint<Page<PlatformStatus>>('/platforms');
export const changePlatform = (platform: Platform, body: PlatformChange) =>
  call<PlatformStatus>('PATCH', `/platforms/${platform}`, { body });
export const revertPeriods = (body: RevertRequest) => call<RevertResult>('POST', '/frequency-events:revert', { body });
