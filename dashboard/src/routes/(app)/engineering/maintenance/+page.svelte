<script lang="ts">
  import Migration from './Migration.svelte';
  import Rebuild from './Rebuild.svelte';
  import Verification from './Verification.svelte';
</script>

<Verification />
<Rebuild />
<Migration />
