<script lang="ts">
  import type { TileWidth } from '$core/contracts/boards';
  import { boards, widths } from '$lib/messages/boards';
  import Field from '$lib/ui/Field.svelte';
  import Select from '$lib/ui/Select.svelte';

  const NAMES = { 3: widths.quarter, 4: widths.third, 6: widths.half, 8: widths.twoThirds, 12: widths.full };
  const WIDTHS: TileWidth[] = [3, 4, 6, 8, 12];

  let {
    title = $bindable(),
    width = $bindable(),
    usualTitle,
  }: { title: string; width: TileWidth; usualTitle: string } = $props();
</script>

<Field label={boards.title()} placeholder={usualTitle} maxlength={200} bind:value={title} />
<Select label={boards.width()} values={WIDTHS} name={(one) => NAMES[one]()} bind:value={width} />
