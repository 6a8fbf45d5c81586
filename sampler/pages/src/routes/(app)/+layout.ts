import { beforePage } from '$lib/api/before-page';
import { api } from '$sampler/api';

export const load = async ({ url }: { url: URL }) => ({
  operator: await beforePage(url, api.get('/session', { anonymous: true })),
});
