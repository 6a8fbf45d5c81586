<script lang="ts">
  import ErrorPage from '$lib/shell/ErrorPage.svelte';
</script>

<ErrorPage />
