// Runs before the first paint, so that a remembered theme never flashes. Without one, styles.css follows the system.
document.documentElement.dataset.theme = localStorage.getItem('aweek-theme') ?? 'system';
