<h1>产品中心</h1>
{#await fetch('/api/products.json').then((answer) => answer.json()) then products}
  {#each products as { id, title, paragraphs } (id)}
    <details class="product" open><summary>{title}</summary>{paragraphs[0]}</details>
  {/each}
{/await}
