// Outages and quotas are a cache: when one is lost, the next run finds it out again.
import { Account } from '../../core/schedule/outage.ts';
import { digest } from '../../files/ids.ts';
import type { Files, Transaction } from '../files.ts';

const FOLDER = 'cache/accounts';
const accountPath = (key: string): string => `${FOLDER}/${digest(key)}.json`;

export function readAccounts(files: Files): Account[] {
  return files.list(FOLDER, '.json').flatMap((name) => files.readCached(`${FOLDER}/${name}.json`, Account) ?? []);
}

export function findAccount(files: Files, key: string): Account | undefined {
  return files.readCached(accountPath(key), Account);
}

export function saveAccount(tx: Transaction, account: Account): void {
  if (account.outage || account.refusal || account.quota) tx.write(accountPath(account.key), Account, account);
  else tx.remove(accountPath(account.key));
}
