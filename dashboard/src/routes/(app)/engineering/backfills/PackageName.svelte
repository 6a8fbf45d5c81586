<!-- @component The name and sample mark of a package that an answer gives only by id. -->
<script lang="ts" module>
  import type { Package } from '$core/contracts/packages';
  import { call } from '$lib/api/client';
  import { packageOf } from '$lib/api/packages';

  // Rows of one package share a request.
  const pending: Record<string, Promise<Package> | undefined> = {};
  const read = (id: string) => (pending[id] ??= call('GET', packageOf(id)).finally(() => (pending[id] = undefined)));
</script>

<script lang="ts">
  import SampleBadge from '$lib/packages/SampleBadge.svelte';

  let { id }: { id: string } = $props();
</script>

{#await read(id) then found}{found.name} <SampleBadge of={found} />{:catch}<code>{id}</code>{/await}
