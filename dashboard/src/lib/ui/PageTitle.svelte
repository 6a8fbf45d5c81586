<script lang="ts">
  import { product } from '$lib/product';

  let { title }: { title: string } = $props();
</script>

<svelte:head><title>{title} · {product.name()}</title></svelte:head>
