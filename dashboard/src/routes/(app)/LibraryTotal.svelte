<!-- @component The library total, and the ingested videos that it lacks because no report named them. -->
<script lang="ts">
  import type { Overview } from '$core/contracts/figures';
  import { overview } from '$lib/messages/overview';
  import Stat from '$lib/ui/Stat.svelte';

  let { of }: { of: Pick<Overview, 'library_total' | 'undeduplicated_total'> } = $props();
  const count = $derived(of.undeduplicated_total);
</script>

<Stat
  label={overview.libraryTotal()}
  value={of.library_total}
  note={count > 0 ? overview.notInLibrary({ count }) : undefined}
/>
