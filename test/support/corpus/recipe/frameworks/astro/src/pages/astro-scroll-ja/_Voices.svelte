<script>
  import { onMount } from 'svelte';

  let { id } = $props();
  let voices = $state([]);
  onMount(async () => {
    voices = await (await fetch(`/api/reviews/${id}.json`)).json();
  });
</script>

<ul style="min-height: 4em">
  {#each voices as text (text)}<li class="voice">{text}</li>{/each}
</ul>
