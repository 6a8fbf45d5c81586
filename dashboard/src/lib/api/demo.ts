import type { Demo } from '$core/contracts/demo';
import { call, endpoint } from './client';

export const demoStatus = () => endpoint<Demo>('/demo');
export const loadDemo = () => call<Demo>('POST', '/demo');
export const removeDemo = () => call<Demo>('DELETE', '/demo');
