<script lang="ts">
  import BatchList from './BatchList.svelte';
  import NewBackfill from './NewBackfill.svelte';
</script>

<NewBackfill />
<BatchList />
