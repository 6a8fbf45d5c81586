<script lang="ts">
  let { domain }: { domain: string } = $props();
</script>

<a href="/domains/{encodeURIComponent(domain)}">{domain}</a>
