<script lang="ts">
  import { product } from '$lib/product';

  const SIZE = 24;
</script>

<a href="/"><img src="/favicon.svg" alt="" width={SIZE} height={SIZE} />{product.name()}</a>

<style>
  a {
    display: inline-flex;
    align-items: center;
    gap: 8px;
    color: inherit;
    font-size: 1rem;
    font-weight: 650;
    letter-spacing: -0.02em;
    text-decoration: none;
  }
</style>
