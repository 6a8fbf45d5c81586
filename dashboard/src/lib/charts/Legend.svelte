<script lang="ts">
  let { entries }: { entries: { label: string; color: string }[] } = $props();
</script>

<ul class="row small muted">
  {#each entries as { label, color } (label)}
    <li><span class="swatch" style:background={color}></span> {label}</li>
  {/each}
</ul>

<style>
  ul {
    gap: 2px 14px;
    list-style: none;
  }
</style>
