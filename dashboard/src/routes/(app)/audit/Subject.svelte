<!-- @component The source and the package that a record is about, each a link while it exists. -->
<script lang="ts">
  import type { AuditRecord } from '$core/contracts/audit';
  import { DASH } from '$lib/i18n/format';
  import { packageStatuses } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import { sourceVideosPath } from '$lib/videos/video-paths';

  let { record }: { record: AuditRecord } = $props();
  const { package_id, package_name, is_package_deleted, source_id, source_type, source_label } = $derived(record);
</script>

{#snippet named(name: string, href: string, isDeleted: boolean)}
  {#if isDeleted}{name} <Badge>{packageStatuses.deleted()}</Badge>{:else}<a {href}>{name}</a>{/if}
{/snippet}

{#if package_id && package_name}
  <div>
    {@render named(package_name, packagePath(package_id), is_package_deleted)}
    <SampleBadge of={record} />
  </div>
  {#if source_id && source_type && source_label}
    {const href = $derived(sourceVideosPath({ package_id, source_type, source_id }))}
    <div>{@render named(source_label, href, record.is_source_deleted || is_package_deleted)}</div>
  {/if}
{:else}
  <span class="muted">{DASH}</span>
{/if}
