<!-- @component The frame of the forms that come before signing in. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import LanguageSwitch from './LanguageSwitch.svelte';
  import Logo from './Logo.svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<PageTitle {title} />
<main class="stack">
  <div class="row spread"><Logo /><LanguageSwitch /></div>
  <div class="card stack">
    <h1>{title}</h1>
    {@render children()}
  </div>
</main>

<style>
  main {
    max-width: 25rem;
    margin: 14vh auto 2rem;
    padding: 0 16px;
  }
  .card {
    padding: 26px;
  }
</style>
