<!-- @component Labelled values, side by side. One with an `href` is a link; one that `isUrl` leads outside. -->
<script lang="ts" module>
  export interface Fact {
    label: string;
    value: string | null;
    href?: string;
    isUrl?: boolean;
    isId?: boolean;
  }
</script>

<script lang="ts">
  import { DASH } from '$lib/i18n/format';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';

  let { facts }: { facts: Fact[] } = $props();
</script>

<dl class="small">
  {#each facts as { label, value, href, isUrl, isId } (label)}
    <div>
      <dt class="muted">{label}</dt>
      <dd class={{ id: isId }}>
        {#if value === null}{DASH}{:else if isUrl}<ExternalLink url={value} />{:else if href}<a {href}>
            {value}
          </a>{:else}{value}{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(clamp(7.5rem, 20%, 16rem), 1fr));
    gap: 12px;
  }
  .id {
    font: 0.75rem/1.6 var(--font-code);
  }
</style>
