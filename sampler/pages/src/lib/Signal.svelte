<!-- @component The anomaly that a recheck came with. It is free text, of which a few values have wording. -->
<script lang="ts">
  import { wordFor } from '$lib/i18n/word-for';
  import { signals } from './messages/vocabulary';

  let { signal, count = 1 }: { signal: string | null; count?: number } = $props();
</script>

{#if signal !== null}<div class="muted">{wordFor(signals, signal)}{count > 1 ? ` ×${count}` : ''}</div>{/if}
