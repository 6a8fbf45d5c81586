import { beforePage } from '$lib/api/before-page';
import { getSession } from '$sampler/api';

export const load = async ({ url }: { url: URL }) => ({ operator: await beforePage(url, getSession()) });
