/** `812 B`, `4.2 kB`, `50 MB` */
export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${Number((bytes / 1000).toFixed(1))} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}
