import { error, redirect } from '@sveltejs/kit';
import { hasStatus } from '$lib/api/client';
import { describeError } from '$lib/api/describe-error';
import { signInPath } from '$lib/paths';
import { getSession } from '$sampler/api';

export async function load({ url }: { url: URL }) {
  try {
    return { operator: await getSession() };
  } catch (cause) {
    if (hasStatus(cause, 401)) redirect(307, signInPath(url));
    error(503, describeError(cause));
  }
}
