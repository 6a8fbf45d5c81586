<script lang="ts">
  import type { Package } from '$core/contracts/packages';
  import { SOURCE_TYPES } from '$core/vocabulary';
  import { exportUrl } from '$lib/api/imports';
  import { formatCount } from '$lib/i18n/format';
  import { config } from '$lib/messages/config';
  import { sourceTypes } from '$lib/messages/vocabulary';
  import FormatLinks from '$lib/packages/FormatLinks.svelte';
  import Card from '$lib/ui/Card.svelte';

  let { pack }: { pack: Package } = $props();
</script>

<Card title={config.export()} hint={config.exportHint()}>
  {#each SOURCE_TYPES as type (type)}
    <div class="row spread">
      <span>{sourceTypes[type]()} <span class="muted">{formatCount(pack[`${type}_count`])}</span></span>
      <FormatLinks label={sourceTypes[type]()} url={(format) => exportUrl(pack.package_id, type, format)} />
    </div>
  {/each}
</Card>
