<script>
  let { id } = $props();
  let sites = $state([]);
  $effect(() => {
    fetch(`/api/groups/${id}.json`).then(async (answer) => (sites = await answer.json()));
  });
</script>

<nav class="site-grid">
  {#each sites as { name, url } (url)}<a href={url} target="_blank">{name}</a>{/each}
</nav>
