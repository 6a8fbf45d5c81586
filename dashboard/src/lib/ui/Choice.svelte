<!-- @component A filter with a few values, kept in a URL parameter. The first is the default; read it with `getChoice`. -->
<script lang="ts" generics="Value extends string">
  import { getChoice, hrefWith } from '$lib/url-state';
  import Tabs from './Tabs.svelte';

  interface Props {
    label: string;
    param: string;
    values: readonly [Value, ...Value[]];
    name: (value: Value) => string;
    /** For a choice that leaves the lists on their pages. */
    inPlace?: boolean;
  }
  let { label, param, values, name, inPlace = false }: Props = $props();

  const tabs = $derived(
    values.map((value, index) => ({
      label: name(value),
      href: hrefWith({ [param]: index === 0 ? undefined : value }, { inPlace }),
      current: value === getChoice(param, values),
    })),
  );
</script>

<Tabs variant="segmented" {label} {tabs} />
