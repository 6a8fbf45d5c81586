<script>
  import { onMount } from 'svelte';
  import { consent } from './consent.svelte.js';

  let { data, children } = $props();
  onMount(() => {
    consent.isGiven = localStorage.consent === 'all';
    consent.isAsking = !localStorage.consent;
  });
  function choose(choice) {
    localStorage.consent = choice;
    Object.assign(consent, { isAsking: false, isGiven: choice === 'all' });
  }
</script>

<svelte:head><title>Harbour Arts Centre</title></svelte:head>
<header>
  <a href="/">Harbour Arts Centre</a>
  <nav>
    {#each data.list as { id, title } (id)}<a href="/whats-on/{id}/">{title}</a>{/each}
  </nav>
</header>
<main>{@render children()}</main>
<footer><address>2 Quay Street. The box office is open from ten until six, Monday to Saturday.</address></footer>
{#if consent.isAsking}
  <div role="dialog" aria-label="Privacy choices">
    <p>We and our ticketing partner store information on your device to show listings and measure how they are used.</p>
    <button onclick={() => choose('all')}>Accept all</button>
    <button onclick={() => choose('none')}>Only what is necessary</button>
  </div>
{/if}
