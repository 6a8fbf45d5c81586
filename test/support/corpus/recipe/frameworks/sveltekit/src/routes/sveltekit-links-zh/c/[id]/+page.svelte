<script>
  import Sites from '../../Sites.svelte';

  let { data } = $props();
</script>

<h1>{data.title}</h1>
<blockquote>{data.about}</blockquote>
<Sites id={data.id} />
