<!-- @component A filter that may be left open, kept in a URL parameter; read it with `getOption`. -->
<script lang="ts" generics="Value extends string | number">
  import { common } from '$lib/messages/common';
  import { getOption, setParams } from '$lib/url-state';

  let {
    label,
    param,
    values,
    name,
  }: { label: string; param: string; values: readonly Value[]; name: (value: Value) => string } = $props();
</script>

<select
  class="small"
  aria-label={label}
  value={String(getOption(param, values) ?? '')}
  onchange={(event) => setParams({ [param]: event.currentTarget.value })}
>
  <option value="">{common.anyValue({ name: label })}</option>
  {#each values as value (value)}<option value={String(value)}>{name(value)}</option>{/each}
</select>

<style>
  select {
    max-width: 11rem;
    border-color: var(--border);
  }
</style>
