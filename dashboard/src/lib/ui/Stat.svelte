<!-- @component One figure of a StatGrid: a count, or text that is already formatted. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Badge from './Badge.svelte';
  import Count from './Count.svelte';
  import type { Tone } from './tone';

  interface Props {
    label: string;
    value: number | string | null;
    note?: string;
    tone?: Tone;
    /** The list of what is counted. */
    href?: string;
    /** A line under the figure, such as its change. */
    children?: Snippet;
  }
  let { label, value, note, tone, href, children }: Props = $props();
</script>

<div>
  <dt class="small muted">{label}</dt>
  <dd>
    <strong>
      {#if typeof value === 'string'}{value}{:else if href}<a {href}><Count {value} /></a>{:else}<Count {value} />{/if}
    </strong>
    {#if note}<Badge {tone}>{note}</Badge>{/if}
  </dd>
  {#if children}<dd>{@render children()}</dd>{/if}
</div>

<style>
  div {
    padding: 14px var(--inset);
    box-shadow:
      1px 0 var(--border),
      0 1px var(--border);
  }
  dd {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 8px;
  }
  strong {
    font-size: clamp(1.25rem, 2vw, 1.625rem);
    font-weight: 650;
    letter-spacing: -0.02em;
  }
</style>
