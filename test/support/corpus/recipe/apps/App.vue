<script setup>
defineProps({ frame: Object, page: Object, base: { type: String, default: '' } });
</script>

<template>
  <header>
    <a :href="`${base}/`">{{ frame.name }}</a>
    <nav>
      <ul>
        <li v-for="link in frame.menu" :key="link.path">
          <a :href="base + link.path">{{ link.title }}</a>
        </li>
      </ul>
    </nav>
  </header>
  <main v-if="page">
    <h1>{{ page.title }}</h1>
    <p v-for="text in page.paragraphs" :key="text">{{ text }}</p>
    <ul>
      <li v-for="link in page.links" :key="link.path">
        <a :href="base + link.path">{{ link.title }}</a>
      </li>
    </ul>
  </main>
  <main v-else>{{ frame.loading }}</main>
  <footer>
    <p v-for="text in frame.footer" :key="text">{{ text }}</p>
  </footer>
</template>
