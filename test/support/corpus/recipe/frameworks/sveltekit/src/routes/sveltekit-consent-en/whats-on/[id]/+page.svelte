<script>
  import Listing from '../../Listing.svelte';

  let { data } = $props();
</script>

<h1>{data.title}</h1>
<p>Dates, times and tickets for {data.title} at Harbour Arts Centre.</p>
<Listing id={data.id} />
