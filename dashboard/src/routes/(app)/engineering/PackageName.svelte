<!-- @component The name of a package that an answer gives only by id. -->
<script lang="ts" module>
  import type { Package } from '$core/contracts/packages';
  import { api } from '$lib/api/client';

  // Rows of one package share a request.
  const pending: Record<string, Promise<Package> | undefined> = {};
  const read = (id: string) =>
    (pending[id] ??= api
      .get('/strategy-packages/{package_id}', { path: { package_id: id } })
      .finally(() => (pending[id] = undefined)));
</script>

<script lang="ts">
  import PackageLink from './PackageLink.svelte';

  let { id, plain = false }: { id: string; plain?: boolean } = $props();
</script>

{#await read(id) then found}
  {#if plain}{found.name}{:else}<PackageLink of={{ ...found, is_deleted: found.status === 'deleted' }} />{/if}
{:catch}
  <code>{id}</code>
{/await}
