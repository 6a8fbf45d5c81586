<script lang="ts">
  import type { Snippet } from 'svelte';
  import { toneStyle, type Tone } from './tone';

  let { tone = 'neutral', children }: { tone?: Tone; children: Snippet } = $props();
</script>

<span style={toneStyle(tone)}>{@render children()}</span>

<style>
  span {
    display: inline-block;
    flex: none;
    padding: 1px 8px;
    border-radius: 99px;
    font-size: 0.75rem;
    font-weight: 500;
    white-space: nowrap;
  }
</style>
