// A program that knows the made-up steps. It opens the project in its folder and prints what it finds there.
import { writeFileSync, writeSync } from 'node:fs';
import { openProject } from '../../src/skills/registry.ts';
import { MIGRATIONS } from '../../src/store/migrations.ts';
import { Project } from '../../src/store/project.ts';
import { STEPS } from './made-up-steps.ts';

// Tells a test that this process has read the format and is about to wait for the write lock.
const { transact } = Project.prototype;
Project.prototype.transact = function (work) {
  if (process.env.TEST_AT_LOCK) writeFileSync(process.env.TEST_AT_LOCK, '');
  return transact.call(this, work);
};

MIGRATIONS.push(...STEPS);
writeSync(1, openProject({}).readText('steps.txt'));
