import type { ReactNode } from 'react';

export const patternsOf = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

export function PatternInput({
  purpose,
  text,
  onChange,
}: {
  purpose: string;
  text: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <textarea
      aria-label="Exclude"
      placeholder={`${purpose} (optional): a pattern on each line, as in .gitignore`}
      spellCheck={false}
      autoCapitalize="none"
      value={text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
