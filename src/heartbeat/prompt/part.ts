/** A part of the notes. Its items come most useful first, and those that do not fit its room are left out. */
export interface Part {
  heading: string;
  room: number;
  items(): string[] | Promise<string[]>;
}
