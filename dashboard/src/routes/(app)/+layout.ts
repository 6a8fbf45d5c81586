import { error, redirect } from '@sveltejs/kit';
import { hasStatus } from '$lib/api/client';
import { describeError } from '$lib/api/describe-error';
import { getSession } from '$lib/api/session';
import { signInPath } from '$lib/paths';
import type { LayoutLoad } from './$types';

export const load: LayoutLoad = async ({ url }) => {
  try {
    return { session: await getSession() };
  } catch (cause) {
    if (hasStatus(cause, 401)) redirect(307, signInPath(url));
    error(503, describeError(cause));
  }
};
