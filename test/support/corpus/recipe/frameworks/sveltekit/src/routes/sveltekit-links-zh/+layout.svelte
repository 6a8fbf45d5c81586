<script>
  let { data, children } = $props();
</script>

<svelte:head><title>拾贝导航</title></svelte:head>
<div class="tabs">
  <a href="/">拾贝导航</a>{#each data.list as { id, title } (id)}<a href="/c/{id}/">{title}</a>{/each}
</div>
{@render children()}
<p class="beian">本站只收录网址，不对第三方网站的内容负责。</p>
