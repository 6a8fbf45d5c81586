<script lang="ts">
  import QueuePage from '../QueuePage.svelte';
</script>

<QueuePage queue="quality" />
