import type { CSSProperties, ReactNode } from 'react';
import { piecesOf } from './ansi.js';

/** A program's output as text, in its colours, with `wanted` marked. */
export function AnsiText({ children, wanted }: { children: string; wanted?: string }): ReactNode {
  return piecesOf(children, wanted).map(({ text, colour, isBold, isMatch }, index) => {
    const content = isMatch ? <mark>{text}</mark> : text;
    const style = { '--ansi': colour && `rgb(${colour})`, fontWeight: isBold ? 600 : undefined };
    return (
      <span key={index} className={colour && 'ansi'} style={style as CSSProperties}>
        {content}
      </span>
    );
  });
}
