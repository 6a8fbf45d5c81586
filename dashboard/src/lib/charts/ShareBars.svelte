<!-- @component A list of parts of a total, each over a bar as long as its share. -->
<script lang="ts" module>
  export interface Share {
    key: string;
    label: string;
    /** Shown faintly after the label. */
    detail?: string;
    count: number;
    color?: string;
    href?: string;
  }
</script>

<script lang="ts">
  import { formatCount, formatShare } from '$lib/i18n/format';

  let { label, shares, total }: { label: string; shares: Share[]; total: number } = $props();
</script>

<ul class="small" aria-label={label}>
  {#each shares as share (share.key)}
    <li>
      <span
        class="name truncate"
        title={share.label}
        style:--share="{(100 * share.count) / Math.max(total, 1)}%"
        style:--color={share.color ?? 'var(--series-0)'}
      >
        {#if share.href}<a href={share.href}>{share.label}</a>{:else}{share.label}{/if}
        {#if share.detail}<span class="muted">{share.detail}</span>{/if}
      </span>
      <span class="number">{formatCount(share.count)}</span>
      <span class="number muted">{formatShare(share.count, total)}</span>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto auto;
    gap: 4px 12px;
  }
  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }
  .name {
    padding: 4px 8px;
    border-radius: 4px;
    background: linear-gradient(90deg, color-mix(in srgb, var(--color) 22%, transparent) var(--share), transparent 0);
  }
  .name span {
    margin-left: 4px;
    font-size: 0.75rem;
  }
  .number {
    text-align: right;
  }
</style>
