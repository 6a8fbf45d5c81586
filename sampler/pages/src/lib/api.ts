import type { paths } from '$api-types/sampler';
import { createApi } from '$lib/api/client';

export const api = createApi<paths>('/v1');
