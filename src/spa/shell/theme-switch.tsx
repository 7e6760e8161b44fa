import { Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useMedia } from '../ui/media.ts';

/** Follows the system until the owner chooses. public/theme.js restores the choice. */
export function ThemeSwitch(): ReactNode {
  const system = useMedia('(prefers-color-scheme: dark)') ? 'dark' : 'light';
  const [chosen, setChosen] = useState(document.documentElement.dataset.theme);
  const other = (chosen === 'light' || chosen === 'dark' ? chosen : system) === 'dark' ? 'light' : 'dark';

  function choose(): void {
    setChosen(other);
    document.documentElement.dataset.theme = other;
    localStorage.setItem('aweek-theme', other);
  }

  return (
    <button type="button" onClick={choose} aria-label={`Switch to the ${other} theme`} className="icon-button">
      {other === 'dark' ? <Moon size={16} /> : <Sun size={16} />}
    </button>
  );
}
