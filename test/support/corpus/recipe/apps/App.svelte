<script>
  let { view } = $props();
  const { frame, page, base = '' } = $derived($view);
</script>

<!-- eslint-disable svelte/no-navigation-without-resolve -- This is not a SvelteKit app. -->

{#snippet list(links)}
  <ul>
    {#each links as { path, title } (path)}<li><a href={base + path}>{title}</a></li>{/each}
  </ul>
{/snippet}

<header>
  <a href="{base}/">{frame.name}</a>
  <nav>{@render list(frame.menu)}</nav>
</header>
<main>
  {#if page}
    <h1>{page.title}</h1>
    {#each page.paragraphs as text (text)}<p>{text}</p>{/each}
    {@render list(page.links)}
  {:else}
    {frame.loading}
  {/if}
</main>
<aside>
  {#each frame.footer as text (text)}<p>{text}</p>{/each}
</aside>
