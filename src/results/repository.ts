import type { Environment } from '../files/environment.ts';
import type { Repository } from '../git/locate.ts';
import type { Files } from '../store/files.ts';
import { identityOf } from '../store/identity.ts';

export function repositoryOf(files: Files, env: Environment): Repository {
  return { projectDir: files.dir, projectId: identityOf(files, env).id, env };
}
