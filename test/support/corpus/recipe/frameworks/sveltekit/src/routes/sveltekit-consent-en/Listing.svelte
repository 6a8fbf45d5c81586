<script>
  import { consent } from './consent.svelte.js';

  let { id } = $props();
</script>

<div class="listing">
  {#if consent.isGiven}
    {#await fetch(`/api/events/${id}.json`).then((answer) => answer.json()) then paragraphs}
      {#each paragraphs as text (text)}<p>{text}</p>{/each}
    {/await}
  {/if}
</div>
