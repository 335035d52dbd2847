// The page follows the system, until a user chooses otherwise.
const KEY = 'portolan.theme';
const { style } = document.documentElement;

style.colorScheme = localStorage.getItem(KEY) ?? '';

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  style.colorScheme = next === system ? '' : next;
  localStorage.setItem(KEY, style.colorScheme);
}
