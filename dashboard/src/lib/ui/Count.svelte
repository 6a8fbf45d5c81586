<!-- @component A count, or "not reported" for `null`, which must never read as zero. -->
<script lang="ts">
  import { formatCount } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';

  let { value }: { value: number | null } = $props();
</script>

{#if value === null}<span title={common.notReportedHint()}>{common.notReported()}</span>{:else}{formatCount(value)}{/if}

<style>
  span {
    padding: 1px 6px;
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-small);
    color: var(--muted);
    font-size: 0.75rem;
    font-weight: 400;
    letter-spacing: 0;
    white-space: nowrap;
  }
</style>
