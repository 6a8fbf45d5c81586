<script lang="ts">
  import type { Package } from '$core/contracts/packages';
  import { SOURCE_TYPES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { formatCount } from '$lib/i18n/format';
  import { locale } from '$lib/i18n/locale';
  import { config } from '$lib/messages/config';
  import { sourceTypes } from '$lib/messages/vocabulary';
  import FormatLinks from '$lib/packages/FormatLinks.svelte';
  import { COLLECTIONS } from '$lib/paths';
  import Card from '$lib/ui/Card.svelte';

  let { pack }: { pack: Package } = $props();
</script>

<Card title={config.export()} hint={config.exportHint()}>
  {#each SOURCE_TYPES as type (type)}
    <div class="row spread">
      <span>{sourceTypes[type]()} <span class="muted">{formatCount(pack[`${type}_count`])}</span></span>
      <FormatLinks
        label={sourceTypes[type]()}
        url={(format) =>
          api.endpoint(`/strategy-packages/{package_id}/${COLLECTIONS[type]}:export`, {
            path: { package_id: pack.package_id },
            query: { format, language: locale.current },
          })}
      />
    </div>
  {/each}
</Card>
