<!-- @component A dimension's value on one line. Its marks stay in view when the name is cut. -->
<script lang="ts">
  import { common } from '$lib/messages/common';
  import { packageStatuses } from '$lib/messages/vocabulary';
  import type { ValueLabel } from './wording';

  let { of }: { of: ValueLabel } = $props();
  const { label, detail, is_sample, is_deleted } = $derived(of);
</script>

<span class="name" title={detail ? `${label} · ${detail}` : label}>
  <span class="truncate">
    {label}
    {#if detail}<span class="detail">{detail}</span>{/if}
  </span>
  {#if is_deleted}<span class="mark">{packageStatuses.deleted()}</span>{/if}
  {#if is_sample}<span class="mark sample">{common.sample()}</span>{/if}
</span>

<style>
  .name {
    display: flex;
    align-items: baseline;
    gap: 6px;
    min-width: 0;
  }
  .detail,
  .mark {
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 400;
  }
  .detail {
    margin-left: 3px;
  }
  .mark {
    flex: none;
    font-size: 0.6875rem;
  }
  .sample {
    color: var(--warn);
  }
</style>
