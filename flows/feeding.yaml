# docs/store.md explains every key. Credentials belong in the environment, never here.
cron: "*/15 * * * *"
timezone: UTC

# A SQLite file, or postgresql://USER@HOST:PORT/DATABASE with the password in PGPASSWORD.
store: events.db
# Where articles arrive: a folder or s3://BUCKET/PREFIX.
source: incoming
# Your own names for id, text, title, date, url or language.
fields: {}

registry: registry
