/** A part of the notes. Items come most useful first, and are left out once `room` characters are used. */
export interface Part {
  heading: string;
  room: number;
  items(): string[] | Promise<string[]>;
}
