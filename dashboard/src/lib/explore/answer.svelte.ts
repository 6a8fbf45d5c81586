import { createContext, untrack } from 'svelte';
import type { Explore, ExploreRequest } from '$core/contracts/explore';
import { api } from '$lib/api/client';
import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
import { formatTime } from '$lib/i18n/format';
import type { Scope } from './scope';

/** When a report last changed the figures. A page polls it once, for all of its answers. */
const [getUpdatedAt, setUpdatedAt] = createContext<() => string | null | undefined>();

/** Call it in a page that uses `watchExplore`. It also says what "today" is, which the browser's clock may not know. */
export function watchFreshness() {
  const age = new Resource(() => api.endpoint('/overview/freshness'), UNHURRIED);
  setUpdatedAt(() => age.data?.updated_at);
  const now = $derived(formatTime(age.data?.now ?? null));
  const today = $derived(now.slice(0, 10));
  const hour = $derived(now.slice(11, 13));
  return {
    age,
    get today() {
      return today;
    },
    get hour() {
      return hour;
    },
  };
}

// Without a report, a name may still be edited, and a comparison with an unfinished day still grows.
const RARELY = { refreshMs: 60_000 };

export interface Answer {
  resource: Resource<Explore>;
  /** What the data answers, which is an earlier choice while the next answer is on its way. */
  readonly scope: Scope;
}

/** One part of a view, reloaded when the figures have become newer than it. */
export function watchExplore(getScope: () => Scope, toRequest: (scope: Scope) => ExploreRequest): Answer {
  const updatedAt = getUpdatedAt();
  const resource = new Resource(() => api.postEndpoint('/explore', { body: toRequest(getScope()) }), RARELY);

  // A reload cancels the one before it, so a slow answer would never arrive while reports do.
  let isReloading = false;
  $effect(() => {
    const isStale = resource.data && !resource.outdated && (resource.data.updated_at ?? '') < (updatedAt() ?? '');
    if (!isStale || isReloading) return;
    isReloading = true;
    void untrack(() => resource.refresh()).then(() => (isReloading = false));
  });

  let answered = untrack(getScope);
  const scope = $derived.by(() => {
    if (!resource.outdated) answered = getScope();
    return answered;
  });
  return {
    resource,
    get scope() {
      return scope;
    },
  };
}
