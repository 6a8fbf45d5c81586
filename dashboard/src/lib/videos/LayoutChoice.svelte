<!-- @component Grid or table, kept in `layout`. The first is the default. The list stays on its page. -->
<script lang="ts">
  import { layouts } from '$lib/messages/video-fields';
  import Choice from '$lib/ui/Choice.svelte';

  type Layout = 'grid' | 'table';
  let { values }: { values: readonly [Layout, Layout] } = $props();
</script>

<Choice label={layouts.label()} param="layout" {values} name={(value) => layouts[value]()} inPlace />
