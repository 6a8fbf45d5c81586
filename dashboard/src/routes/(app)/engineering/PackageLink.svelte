<!-- @component A package's name, which leads to its page unless it was deleted. -->
<script lang="ts">
  import type { NamedPackage } from '$core/contracts/queues';
  import { packageStatuses } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';

  let { of }: { of: NamedPackage } = $props();
</script>

{#if of.is_deleted}
  {of.name} <Badge>{packageStatuses.deleted()}</Badge>
{:else}
  <a href={packagePath(of.package_id)}>{of.name}</a>
{/if}
<SampleBadge {of} />
