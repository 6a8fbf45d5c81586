import { untrack } from 'svelte';
import { toast } from 'svelte-sonner';
import { goto } from '$app/navigation';
import type { PackageWithFigures } from '$core/contracts/packages';
import { api, hasStatus } from '$lib/api/client';
import { Resource } from '$lib/api/resource.svelte';
import { refusals } from '$lib/messages/refusals';

/** A package named by the URL. An unknown one leads back to the overview, with a message. */
export function openPackage(id: () => string | undefined): Resource<PackageWithFigures> {
  const resource = new Resource(() => {
    const packageId = id();
    return packageId ? api.endpoint('/strategy-packages/{package_id}', { path: { package_id: packageId } }) : null;
  });
  const isUnknown = $derived(hasStatus(resource.error, 404) || hasStatus(resource.error, 400));

  $effect(() => {
    if (!isUnknown) return;
    untrack(() => {
      toast.error(refusals.PACKAGE_NOT_FOUND());
      void goto('/', { replaceState: true });
    });
  });
  return resource;
}
