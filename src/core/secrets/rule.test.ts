import { expect, test } from 'vitest';
import { valuesInEnvFile } from '../text/env-file.ts';
import { secretsToMask } from './rule.ts';

const secretsOf = (text: string) => valuesInEnvFile(text).flatMap(secretsToMask);
const linesOf = (text: string) => text.trim().split(/\s*\n\s*/);
// Put together here, so that no scanner takes this file for a leak.
const FILLER = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';

test.each(
  linesOf(`
  NODE_ENV=production
  ISSUE_STATUS=completed
  LOG_LEVEL=WARNING
  APP_TITLE="Acme Weekly Report"
  TEAM=Müller-Lüdenscheidt
  CITY=東京都千代田区
  START_DATE=2026-12-29
  SINCE=2026-12-29T09:00:00Z
  SPRINT=2026-W53
  PORT=543210
  MAX_TOKENS=100000
  TOKEN_LIMIT=500000
  ACCESS_TOKEN_TTL=3600000
  SESSION_TIMEOUT=30minutes
  RELEASE=v12.4.0-rc1
  TZ=Europe/Berlin
  LANG=en_US.UTF-8
  ANTHROPIC_MODEL=claude-sonnet-4-5-20250929
  LLM=gpt-4o-2024-08-06
  FALLBACK=us.anthropic.claude-3-5-sonnet-20241022-v2:0
  LOCAL=qwen2.5-coder:32b
  JUDGE=Qwen/Qwen3-235B-A22B
  EMBEDDINGS=text-embedding-3-large
  TOKENIZER=cl100k_base
  AWS_REGION=eu-central-1
  AWS_PROFILE=default
  INSTANCE=r6g.2xlarge
  GITHUB_REPOSITORY=acme/web-app2
  GIT_SHA=9fceb02d0ae598e95dc970b74767f19372d61af8
  GIT_AUTHOR_NAME="Ada Lovelace"
  GIT_AUTHOR_EMAIL=ada99@example.com
  SLACK_CHANNEL=C04AB1CD2EF
  SHEET_ID=1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74
  AUTH_MODE=browser
  AUTH_TYPE=client-secret
  AUTH_URL=https://login.example.com/oauth2?api-version=2024-10-21
  KEYWORDS=pricing,churn
  KEYBOARD=us-intl2
  BYPASS=localhost
  PASSENGER=Hopper
  SORT_KEY=created_at
  JIRA_KEY=PLATFORM
  KEY_ROTATED="31 December 2026"
  SESSION_ENDS="Jan 5, 2027 09:00"
  TOKEN_EXPIRES="Dec 31 2027"
  SECRET_NAME=billing-2
  TOKEN_FILE=/run/secrets/token
  GOOGLE_APPLICATION_CREDENTIALS=./keys/sa-3f9a1c.json
  REDIS_URL=redis://localhost:6379/0
  REMOTE=git@example.com:acme/app.git
  REMOTE=ssh://deploy@example.com/app.git
  PROFILE=https://example.com:8443/users/@ada
  IMAGE=node:20@sha256
  NODE_OPTIONS=--max-old-space-size=4096
  POSTGRES_PASSWORD=postgres
  DATABASE_URL=postgres://postgres:postgres@localhost/app
  USE_TOKEN=true
  API_KEY=pk-1234567890 # public
  # Get the token at https://example.com/settings
`),
)('%s is not a secret', (line) => expect(secretsOf(line)).toEqual([]));

test.each(
  linesOf(`
  OPENAI_API_KEY=anything-at-all
  GITHUB_TOKEN=example-token
  DB_PASSWORD=sunshine
  DB_PASSWORD_PROD=sunshine
  PGPASSWORD=12345678
  SMTP_PASS=Tr0ub4dor&3
  MYSQL_PWD=letmein
  clientSecret=opensesame
  AWS_SECRET_ACCESS_KEY=/JalrXUtnFEMI/bPxRfiCY
  SERVICE_KEY=open-sesame
  STRIPE_KEY=hunter22
  SESSION_COOKIE=abc123def
  BASIC_AUTH=ada:lovelace
  ANTHROPIC=sk-ant-api03-${FILLER}
  GH=ghp_${FILLER}
  BOT=xoxb-1234-abcdefgh
  JWT=eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.
  MAILER=9fceb02d0ae598e95dc970b74767f193
  HEROKU=01234567-89ab-cdef-0123-456789abcdef
  DB=xKqPzRtw
  LOGIN=my-secret-value
`),
)('%s is a secret', (line) => expect(secretsOf(line)).toEqual([line.split('=')[1]]));

test.each([
  ['CODENAME=bluebird # secret', 'bluebird'],
  ['DOOR=1234 # secret', '1234'],
  ['POSTGRES_PASSWORD=postgres # secret', 'postgres'],
  ['DATABASE_URL=postgres://app:sunshine@db.example.com:5432/app', 'sunshine'],
  ['DATABASE_URL=postgres://app:p%40ss%2Fword@db/app', 'p@ss/word'],
  ['DATABASE_URL=mysql://app:p@ss#word@db/app', 'p@ss#word'],
  ['DATABASE_URL=postgres://app:wJal/rXUt+nFE@db/app', 'wJal/rXUt+nFE'],
  ['DSN=app:sunshine@tcp(db:3306)/app', 'sunshine'],
  ['REDIS_URL=rediss://:sunshine@cache:6379', 'sunshine'],
  ['JDBC=jdbc:postgresql://db/app?user=app&password=sunshine', 'sunshine'],
  ['SQL="Server=db;User Id=sa;Pwd=sunshine;"', 'sunshine'],
  ['DATABASE_URL=postgres://me@corp:sunshine@db.example.com/app', 'sunshine'],
  ['JDBC=jdbc:oracle:thin:scott/sunshine@db:1521/app', 'sunshine'],
  [`PG="host=db user=app password='sun shine' dbname=app"`, 'sun shine'],
  [`SQL='Server=db;User Id=sa;Password="sun;shine";'`, 'sun;shine'],
  ['SQL="Server=db;Uid=sa;Password=sun&shine;"', 'sun&shine'],
  ['SQL="Server=db;Uid=sa;Password=sun,shine"', 'sun,shine'],
  ['URL=https://example.com/?password=sunshine&user=app', 'sunshine'],
  ['JDBC="sqlserver://db:1433;user=sa;password={sun;shine};"', 'sun;shine'],
  ['FLAGS=\'--db="password=sunshine,ssl"\'', 'sunshine'],
  [`SENTRY_DSN=https://${FILLER}@sentry.example.com/4`, FILLER],
  [`ALERTS=https://hooks.example.com/services/T0A1B2C3D/B0A1B2C3D/${FILLER}`, FILLER],
  [`FEED=https://example.com/feed?key=${FILLER}`, FILLER],
  ['HEADER="Authorization: Bearer abc123def456"', 'abc123def456'],
  ['FLAGS="--verbose --api-key=sunshine"', 'sunshine'],
  [`ACCOUNT='{"type":"service_account","client_secret":"sunshine"}'`, 'sunshine'],
  ['DEPLOY="-----BEGIN PRIVATE KEY-----\\nabc"', '-----BEGIN PRIVATE KEY-----\nabc'],
])('%s holds the secret %j', (line, secret) => expect(secretsOf(line)).toContain(secret));

test.each([
  'API_KEY: hunter2-hunter2',
  'API_KEY="hunter2-hunter2',
  'API_KEY="hunter2-hunter2" and more',
  'set API_KEY=hunter2-hunter2',
  '# API_KEY=hunter2-hunter2',
  'API_KEY=hunter2-hunter2\nAPI_KEY=',
])('%j hides no secret, neither its own nor those around it', (lines) => {
  const secrets = secretsOf(`A_TOKEN=the-first\n${lines}\nB_TOKEN=the-last`);
  expect(secrets).toEqual(['the-first', 'hunter2-hunter2', 'the-last']);
});

test("what a shell has is judged by its name and a token's shape, since it is full of ids", () => {
  const shell = {
    PWD: '/home/ada/x1Y2z3',
    HOSTNAME: '3f4a9b2c1d0e',
    INVOCATION: FILLER,
    DBUS_SESSION_BUS_ADDRESS: 'unix:path=/run/user/1000/bus',
    GH_TOKEN: 'example-token',
    HTTPS_PROXY: 'http://ada:sunshine@proxy:3128',
  };
  const secrets = Object.entries(shell).flatMap(([name, value]) => secretsToMask({ name, value, isInherited: true }));
  expect(secrets).toEqual(['example-token', 'sunshine']);
});
