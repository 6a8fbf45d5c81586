<script lang="ts">
  import type { Snippet } from 'svelte';
  import { toneStyle, type Tone } from './tone';

  let { tone = 'accent', children }: { tone?: Tone; children: Snippet } = $props();
</script>

<p role={tone === 'bad' ? 'alert' : 'status'} style={toneStyle(tone)}>{@render children()}</p>

<style>
  p {
    padding: 9px 12px;
    border-radius: var(--radius-small);
  }
</style>
