# Runs the three roles in containers of their own. Add it to docker-compose.yml, as docs/admins/deployment.md shows.
services:
  crawlbook:
    command: [serve, --roles, api]

  scheduler:
    extends: { file: docker-compose.yml, service: crawlbook }
    command: [serve, --roles, scheduler]
    ports: !reset []

  ingest:
    extends: { file: docker-compose.yml, service: crawlbook }
    command: [serve, --roles, ingest]
    ports: !reset []
