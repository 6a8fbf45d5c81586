<script>
  let { data } = $props();
</script>

<h1>{data.title}</h1>
<h2>つくり方</h2>
<ol>
  {#each data.steps as step, index (step)}
    <li>
      <img data-src="http://images.test/steps/{data.id}-{index}.jpg" width="640" height="420" alt="" />
      <p>{step}</p>
    </li>
  {/each}
</ol>
