<script lang="ts">
  import { domainPath } from './api';

  let { domain }: { domain: string } = $props();
</script>

<a href={domainPath(domain)}>{domain}</a>
