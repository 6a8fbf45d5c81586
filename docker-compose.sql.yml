# Opens the SQL port to BI tools. Add it to docker-compose.yml, as docs/admins/deployment.md shows.
services:
  crawlbook:
    ports:
      - ${CRAWLBOOK_SQL_LISTEN:-127.0.0.1:8123}:8123
    environment:
      CRAWLBOOK_SQL_PORT: '8123'
