<script>
  import Listing from './Listing.svelte';
</script>

<h1>Theatre, music and film by the water</h1>
<p>Find out what is on this season, and book your seats before they go.</p>
<Listing id="101" />
