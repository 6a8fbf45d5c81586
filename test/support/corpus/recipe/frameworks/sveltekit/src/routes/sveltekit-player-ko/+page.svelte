<script>
  let { data } = $props();
</script>

<section>
  <h1>하루 십 분, 무료 영상 강의</h1>
  <p>현장에서 일하는 강사들이 꼭 필요한 내용만 골라 짧게 설명합니다. 회원 가입 없이 바로 시청하세요.</p>
  {#each data.list as { id, title } (id)}
    <figure>
      <img src="http://images.test/thumbs/{id}.jpg" alt="" />
      <figcaption><a href="/watch/{id}/">{title}</a></figcaption>
    </figure>
  {/each}
</section>
