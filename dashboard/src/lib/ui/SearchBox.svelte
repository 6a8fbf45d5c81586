<!-- @component A search field that keeps its text in a URL parameter, a moment after typing stops. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { getParam, setParams } from '$lib/url-state';

  const PAUSE_MS = 250;

  let { label, param = 'keyword' }: { label: string; param?: string } = $props();

  // While it is set, the URL is behind the field and must not overwrite it.
  let typed = $state<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function search(text: string, isComposing = false) {
    typed = text;
    clearTimeout(timer);
    // An input method first shows the letters that spell a word, which nobody means to search for.
    if (isComposing) return;
    timer = setTimeout(async () => {
      await setParams({ [param]: text }, { replaceState: true });
      if (typed === text) typed = undefined;
    }, PAUSE_MS);
  }
  onDestroy(() => clearTimeout(timer));
</script>

<input
  type="search"
  class="small"
  aria-label={label}
  placeholder={label}
  maxlength="200"
  value={typed ?? getParam(param) ?? ''}
  oninput={(event) => search(event.currentTarget.value, event instanceof InputEvent && event.isComposing)}
  oncompositionend={(event) => search(event.currentTarget.value)}
/>

<style>
  input {
    width: 14rem;
    max-width: 100%;
  }
</style>
