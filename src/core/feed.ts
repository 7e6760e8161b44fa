// Where a calendar app finds the team's tasks. The server and the page that shows the address share this.

export const FEED_PATH = '/api/calendar.ics';

export interface FeedAccess {
  /** Opens the feed and nothing else. Absent when the server asks for no token. */
  token?: string;
  /** Whether the address still works after the server is stopped and started. */
  lasts: boolean;
}
