<!-- @component Keeps `keyword` in the URL, a moment after the last key. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { getParam, setParams } from '$lib/url-state';

  const PAUSE_MS = 250;

  let { label }: { label: string } = $props();
  let typed = $state<string>();
  let timer: ReturnType<typeof setTimeout>;
  onDestroy(() => clearTimeout(timer));

  function type(keyword: string) {
    typed = keyword;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      await setParams({ keyword }, { replaceState: true });
      if (typed === keyword) typed = undefined;
    }, PAUSE_MS);
  }
</script>

<input
  type="search"
  class="small"
  maxlength="500"
  aria-label={label}
  placeholder={label}
  bind:value={() => typed ?? getParam('keyword') ?? '', type}
/>

<style>
  input {
    flex: 1 1 15rem;
    border-color: var(--border);
  }
</style>
