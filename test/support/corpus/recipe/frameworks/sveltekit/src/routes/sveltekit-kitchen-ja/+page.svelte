<script>
  let { data } = $props();
</script>

<h1>新着レシピ</h1>
<p>
  仕事から帰って三十分でつくれるものを中心に、季節の野菜を使った献立を紹介しています。どれも三回以上つくって、家族がおかわりしたものだけを載せました。
</p>
{#each data.list as { id, title } (id)}
  <a class="card" href="/recipes/{id}/">
    <img data-src="http://images.test/dishes/{id}.jpg" width="320" height="240" alt="" />{title}
  </a>
{/each}
