# Scrapes crawlbook and evaluates its alerts. See docs/admins/monitoring.md.
global:
  scrape_interval: 15s

rule_files: [alerts.yml, sampler-alerts.yml]

scrape_configs:
  - job_name: crawlbook
    authorization:
      # Holds a token with the role viewer.
      credentials_file: crawlbook.token
    static_configs:
      # Every process of the installation.
      - targets: ['127.0.0.1:3000']

  # With a sampler. See docs/sampler/monitoring.md.
  # - job_name: crawlbook-sampler
  #   authorization:
  #     credentials_file: sampler.token
  #   static_configs:
  #     - targets: ['127.0.0.1:3100']
