<!-- @component Sets `from` and `to` in the URL. Either may stay open, since videos and runs cover all history. -->
<script lang="ts">
  import { FIRST_BUSINESS_DAY } from '$core/calendar';
  import { common } from '$lib/messages/common';
  import { getParam, setParams } from '$lib/url-state';

  function change(end: string, input: HTMLInputElement) {
    // A year that is still being typed is not valid yet.
    if (input.validity.valid) void setParams({ [end]: input.value }, { replaceState: true });
  }
</script>

{#each ['from', 'to'] as const as end (end)}
  <label class="row small">
    <span class="muted">{common[end]()}</span>
    <input
      type="date"
      min={FIRST_BUSINESS_DAY}
      value={getParam(end) ?? ''}
      onchange={(event) => change(end, event.currentTarget)}
    />
  </label>
{/each}

<style>
  input {
    padding: 5px 8px;
    border-color: var(--border);
  }
</style>
