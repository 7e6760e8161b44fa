/**
 * What `npm test` leaves to `npm run test:long`, so that it stays under ten minutes: each of these starts a real CLI, a
 * browser or a worker many times over. A file that takes over 20 s on two cores belongs here, unless it tests the main
 * job, the heartbeat or stored data.
 */
export const LONG_SUITES = [
  'test/{agent-text,backup-kills,backups,deliverables-folder,demo,durability,misbehaving-models,mishaps}.test.ts',
  'test/{opencode-2,outages,recovery,request-size,restart,spend,subscription,team,time-off}.test.ts',
  'test/{machines,sandbox-settings}.test.ts',
  'test/{identity,install,live,waiting}/*.test.ts',
  'test/approvals/{clis,once}.test.ts',
  'test/cli/{everyday,fixes,own-agents,planning,running,team}.test.ts',
  'test/dashboard/!(pages).browser.test.ts',
  'test/link/{changes,commands,linking,move}.test.ts',
  'test/memory/{caps,two-weeks,verdicts}.test.ts',
  'test/results/!(listing).test.ts',
  'test/routines/{clocks,full-weeks,pipelines,pipelines-cli,proof}.test.ts',
  'test/runners/{bounds,caps,endings,real-world,turns}.test.ts',
  'test/sandbox/!(commands).test.ts',
  'test/service/{commands,job-environment,on-time,setup}.test.ts',
  'test/skills/{handoff,hosts}.test.ts',
  'test/slack/{beyond-chat,decisions,real-hosts,work}.test.ts',
  'test/team-files/{round-trip,starters}.test.ts',
];
