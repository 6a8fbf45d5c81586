<!-- @component A filter with a few values, kept in a URL parameter. The first is the default; read it with `getChoice`. -->
<script lang="ts" generics="Value extends string">
  import { getChoice, hrefWith } from '$lib/url-state';
  import Tabs from './Tabs.svelte';

  let {
    label,
    param,
    values,
    name,
  }: { label: string; param: string; values: readonly [Value, ...Value[]]; name: (value: Value) => string } = $props();

  const tabs = $derived(
    values.map((value, index) => ({
      label: name(value),
      href: hrefWith({ [param]: index === 0 ? undefined : value }),
      current: value === getChoice(param, values),
    })),
  );
</script>

<Tabs variant="segmented" {label} {tabs} />
