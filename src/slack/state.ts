export interface BridgeState {
  /** `refused`: Slack rejects a token. `standby`: another `aweek serve` of this project holds the bridge. */
  status: 'off' | 'connecting' | 'connected' | 'reconnecting' | 'refused' | 'standby';
  /** A whole sentence. It never holds a secret. */
  message: string;
  mend?: string;
  warnings: string[];
}
